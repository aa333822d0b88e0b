#include "client-component/natives/native.h"
#include "client-component/routes/display.h"
#include "client-component/routes/squares.h"

NATIVE(A3D_ShowRouteForPlayer, 5, false) {
    double width = arg_float(call, 3);
    cell squares = arg_int(call, 4);
    struct route_style style = {(uint32_t)arg_int(call, 2), width,
                                squares < ROUTE_SQUARES_LIMIT ? (size_t)squares : ROUTE_SQUARES_LIMIT};
    return isfinite(width) && width > 0 && squares > 0 &&
           display_show(arg_int(call, 0), arg_int(call, 1), style);
}

NATIVE_ROW(A3D_HideRouteForPlayer, 1, false, display_hide(arg_int(call, 0)));
NATIVE_ROW(A3D_GetPlayerRoute, 1, NO_ROUTE, display_route(arg_int(call, 0)));

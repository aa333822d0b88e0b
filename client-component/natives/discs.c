#include "client-component/natives/discs.h"

#include "client-component/local/discs.h"
#include "client-component/natives/native.h"

enum { NO_INDEX = -1 };

enum refusal { TOO_MANY_TABLES, TOO_MANY_DISCS, TOO_MANY_WALLS, TOO_MANY_POCKETS, RUN_CUT, RUN_FAILED };

static struct {
    struct owned_table {
        struct disc_table table;
        uint32_t script; // 0 for a free id.
    } all[DISC_TABLES_LIMIT];
    int id_limit;
    uint16_t free_ids[DISC_TABLES_LIMIT]; // The last is given out first.
    size_t free_count;
    unsigned told; // A bit for each refusal.
} tables;

static bool is_news(enum refusal refusal) {
    bool told = tables.told & 1u << refusal;
    tables.told |= 1u << refusal;
    return !told;
}

static bool is_under(size_t count, int limit, enum refusal refusal, const char *things) {
    if (count >= (size_t)limit && is_news(refusal))
        server_log(SERVER_LOG_WARNING, "there can be no more than %d %s", limit, things);
    return count < (size_t)limit;
}

static void destroy(int id) {
    disc_table_free(&tables.all[id].table);
    tables.all[id].script = 0;
    tables.free_ids[tables.free_count++] = (uint16_t)id;
}

void disc_tables_drop_script(uint32_t script) {
    // From the top, so that the next script gets the lowest ids first.
    for (int id = tables.id_limit; id-- > 0;)
        if (tables.all[id].script == script)
            destroy(id);
}

void disc_tables_stop(void) {
    for (int id = 0; id < tables.id_limit; id++)
        disc_table_free(&tables.all[id].table);
    memset(&tables, 0, sizeof tables);
}

// The first argument's table, or NULL.
static struct disc_table *arg_table(const struct server_call *call) {
    cell id = arg_int(call, 0);
    return id >= 0 && id < tables.id_limit && tables.all[id].script ? &tables.all[id].table : NULL;
}

// The second argument's disc on that table, or NULL.
static struct disc *arg_disc(const struct server_call *call) {
    struct disc_table *table = arg_table(call);
    return table && (uint32_t)arg_int(call, 1) < table->discs.count ? &table->discs.items[arg_int(call, 1)]
                                                                    : NULL;
}

static float arg_single(const struct server_call *call, int index) {
    return cell_to_float(arg_int(call, index));
}

static vec2f arg_vec2(const struct server_call *call, int index) {
    return (vec2f){arg_single(call, index), arg_single(call, index + 1)};
}

static bool args_are_finite(const struct server_call *call, int first, int count) {
    for (int i = first; i < first + count; i++)
        if (!isfinite(arg_single(call, i)))
            return false;
    return true;
}

NATIVE(A3D_CreateDiscTable, 4, NO_INDEX) {
    struct disc_table table = {arg_single(call, 0), arg_single(call, 1), arg_single(call, 2),
                               arg_single(call, 3)};
    if (!args_are_finite(call, 0, 4) || table.rolling < 0 || table.damping < 0 || table.stop < 0 ||
        table.period <= 0 ||
        !is_under(tables.id_limit - tables.free_count, DISC_TABLES_LIMIT, TOO_MANY_TABLES, "disc tables"))
        return NO_INDEX;
    int id = tables.free_count > 0 ? tables.free_ids[--tables.free_count] : tables.id_limit++;
    tables.all[id] = (struct owned_table){table, server_script_serial(call->script)};
    return id;
}

NATIVE(A3D_DestroyDiscTable, 1, false) {
    if (!arg_table(call))
        return false;
    destroy(arg_int(call, 0));
    return true;
}

NATIVE_ROW(A3D_IsValidDiscTable, 1, false, arg_table(call) != NULL);

NATIVE(A3D_AddDiscWall, 7, NO_INDEX) {
    struct disc_table *table = arg_table(call);
    struct disc_wall wall = {arg_vec2(call, 1), arg_vec2(call, 3), arg_single(call, 5), arg_single(call, 6)};
    if (!table || !args_are_finite(call, 1, 6) ||
        !is_under(table->walls.count, TABLE_WALLS_LIMIT, TOO_MANY_WALLS, "walls on a disc table") ||
        !array_try_push(&table->walls, wall))
        return NO_INDEX;
    return (cell)table->walls.count - 1;
}

NATIVE(A3D_AddDiscPocket, 4, NO_INDEX) {
    struct disc_table *table = arg_table(call);
    struct disc_pocket pocket = {arg_vec2(call, 1), arg_single(call, 3)};
    if (!table || !args_are_finite(call, 1, 3) || pocket.radius < 0 ||
        !is_under(table->pockets.count, TABLE_POCKETS_LIMIT, TOO_MANY_POCKETS, "pockets on a disc table") ||
        !array_try_push(&table->pockets, pocket))
        return NO_INDEX;
    return (cell)table->pockets.count - 1;
}

NATIVE(A3D_AddDisc, 5, NO_INDEX) {
    struct disc_table *table = arg_table(call);
    struct disc disc = {arg_vec2(call, 1), arg_single(call, 3), arg_single(call, 4), true};
    if (!table || !args_are_finite(call, 1, 4) || disc.radius <= 0 ||
        !is_under(table->discs.count, TABLE_DISCS_LIMIT, TOO_MANY_DISCS, "discs on a table") ||
        !array_try_push(&table->discs, disc))
        return NO_INDEX;
    return (cell)table->discs.count - 1;
}

NATIVE(A3D_SetDiscPosition, 4, false) {
    struct disc *disc = arg_disc(call);
    if (!disc || !args_are_finite(call, 2, 2))
        return false;
    disc->position = arg_vec2(call, 2);
    return true;
}

NATIVE(A3D_GetDiscPosition, 4, false) {
    const struct disc *disc = arg_disc(call);
    return disc && PUT(call, 2, cell_from_float(disc->position.x), cell_from_float(disc->position.y));
}

NATIVE(A3D_SetDiscOnTable, 3, false) {
    struct disc *disc = arg_disc(call);
    if (disc)
        disc->on_table = arg_int(call, 2) != 0;
    return disc != NULL;
}

NATIVE_ROW(A3D_IsDiscOnTable, 2, false, arg_disc(call) && arg_disc(call)->on_table);

NATIVE(A3D_RunDiscTable, 6, 0) {
    struct disc_table *table = arg_table(call);
    const struct disc *disc = arg_disc(call);
    cell steps = arg_int(call, 5);
    if (!disc || !disc->on_table || !args_are_finite(call, 2, 3) || arg_single(call, 4) <= 0 ||
        steps < 4 * (cell)table->discs.count)
        return 0;
    struct disc_shot shot = {(size_t)arg_int(call, 1), arg_vec2(call, 2), arg_single(call, 4), (size_t)steps};
    enum disc_run_result result = disc_table_run(table, &shot);
    if (result == DISC_RUN_CUT && is_news(RUN_CUT))
        server_log(SERVER_LOG_WARNING,
                   "A3D_RunDiscTable ended a run early: one may have %d steps, and test a disc against %d "
                   "discs, walls and pockets in all",
                   RUN_STEPS_LIMIT, RUN_TESTS_LIMIT);
    if (result == DISC_RUN_DONE || result == DISC_RUN_CUT)
        return (cell)table->steps.count;
    if (is_news(RUN_FAILED))
        server_log(SERVER_LOG_WARNING, "A3D_RunDiscTable failed: %s",
                   result == DISC_RUN_OVERFLOW ? "a speed or a position grew too large for a float"
                                               : "out of memory");
    return 0;
}

NATIVE_ROW(A3D_GetDiscStepCount, 1, 0, arg_table(call) ? (cell)arg_table(call)->steps.count : 0);

NATIVE(A3D_GetDiscStep, 10, false) {
    const struct disc_table *table = arg_table(call);
    if (!table || (uint32_t)arg_int(call, 1) >= table->steps.count)
        return false;
    const struct disc_step *step = &table->steps.items[arg_int(call, 1)];
    return PUT(call, 2, step->disc, step->kind, step->milliseconds, cell_from_float(step->position.x),
               cell_from_float(step->position.y), step->next, step->other, cell_from_float(step->speed));
}

#include "tests/follow/visitor.h"

// With the headers of an RPC. A creation has no materials here.
static size_t rpc_bytes(enum host_rpc_kind kind) {
    enum { CREATE_BYTES = 45, VECTOR_BYTES = 18 };
    if (kind == HOST_RPC_STOP || kind == HOST_RPC_DESTROY)
        return LINK_STOP_BYTES;
    return kind == HOST_RPC_MOVE ? LINK_MOVE_BYTES : kind == HOST_RPC_CREATE ? CREATE_BYTES : VECTOR_BYTES;
}

struct visitor *visitor_join(vec3 position) {
    struct visitor *visitor = allocate(1, sizeof *visitor);
    *visitor = (struct visitor){host_add_player(rig.host, position), screen_create(0),
                                .rpcs_seen = host_rpcs(rig.host)->count, .joined = rig_now()};
    visitor->screen->player = visitor->player->id;
    return visitor;
}

static int network_stats(void *link, char *text, size_t size) {
    return link_model_stats_text(link, text, size);
}

void visitor_connect(struct visitor *visitor, struct link_options options) {
    visitor->player->network_context = visitor->link = link_model_create(options);
    visitor->player->network_stats = network_stats;
}

void visitor_free(struct visitor *visitor) {
    if (visitor->link)
        link_model_destroy(visitor->link);
    array_free(&visitor->sent);
    array_free(&visitor->arrived);
    free(visitor->screen);
    free(visitor);
}

void visitor_receive(struct visitor *visitor) {
    const host_rpc_list *rpcs = host_rpcs(rig.host);
    for (; visitor->rpcs_seen < rpcs->count; visitor->rpcs_seen++) {
        const struct host_rpc *rpc = &rpcs->items[visitor->rpcs_seen];
        if (rpc->kind == HOST_RPC_NPC_SYNC || (rpc->personal && rpc->player != visitor->screen->player))
            continue;
        array_push(&visitor->sent, *rpc);
        if (visitor->link)
            link_model_send(visitor->link, rpc->time, rpc_bytes(rpc->kind));
    }
    if (visitor->link)
        link_model_advance(visitor->link, rig_now());
    size_t delivered = visitor->link ? link_model_report(visitor->link).delivered : visitor->sent.count;
    while (visitor->arrived.count < delivered) {
        struct host_rpc rpc = visitor->sent.items[visitor->arrived.count];
        if (visitor->link)
            rpc.time = link_model_delivery(visitor->link, visitor->arrived.count);
        array_push(&visitor->arrived, rpc);
    }
}

int visitor_object(const struct visitor *visitor, int body) {
    return CALL(rig.script, "A3D_GetPlayerObjectID", body, visitor->screen->player);
}

bool visitor_sees(struct visitor *visitor, int body, double time, struct drawn *drawn) {
    visitor_receive(visitor);
    screen_advance(visitor->screen, &visitor->arrived, time);
    int object = visitor_object(visitor, body);
    return screen_look(visitor->screen, false, object < SCREEN_OBJECTS ? object : rig_object(body), drawn);
}

double visitor_error(struct visitor *visitor, int body, double time) {
    struct drawn drawn;
    return visitor_sees(visitor, body, time, &drawn)
               ? v3_distance(drawn.position, body_at(&rig.bodies.items[body], time).position)
               : INFINITY;
}

void visitor_run(struct visitor *visitor, double seconds) {
    for (double end = rig_now() + seconds; rig_now() < end;) {
        rig_tick();
        visitor_receive(visitor);
    }
}

// Draws a bouncing ball, body against screen, as SVG on standard output. It makes docs/images/bounce.svg.
#include "tests/follow/gauge.h"

enum { WIDTH = 860, HEIGHT = 470, LEFT = 60, RIGHT = 840 };

#define SECONDS 4.0
#define BODY_COLOUR "#9aa5b1"
#define SCREEN_COLOUR "#1f6fd0"
#define MOVE_COLOUR "#d9480f"

struct panel {
    const char *title;
    double top, bottom; // Pixels.
    double most, grid;  // Of the value.
};

static const struct panel heights = {"Height of the centre, m", 50, 290, 3.5, 1};
static const struct panel gaps = {"Distance between them, cm", 335, 425, 15, 5};

struct sample {
    double time, body, screen, gap;
};

static ARRAY(struct sample) frames;

static double x_of(double time) {
    return LEFT + time / SECONDS * (RIGHT - LEFT);
}

static double y_of(const struct panel *panel, double value) {
    return panel->bottom + value / panel->most * (panel->top - panel->bottom);
}

static void take_sample(void *screen) {
    double time = rig_step_time(rig.step);
    struct drawn drawn;
    screen_advance(screen, host_rpcs(rig.host), time);
    vec3 body = rig_body(0)->position;
    if (screen_look(screen, false, rig_object(0), &drawn))
        array_push(&frames,
                   (struct sample){time, body.z, drawn.position.z, 100 * v3_distance(body, drawn.position)});
}

static void draw_panel(const struct panel *panel) {
    printf("<text x='%d' y='%.0f' font-weight='bold'>%s</text>\n", LEFT, panel->top - 12, panel->title);
    for (int line = 0; line * panel->grid <= panel->most; line++) {
        double y = y_of(panel, line * panel->grid);
        printf("<path d='M%d %.1fH%d' stroke='#e4e7eb'/>\n", LEFT, y, RIGHT);
        printf("<text x='%d' y='%.1f' text-anchor='end'>%g</text>\n", LEFT - 8, y + 4, line * panel->grid);
    }
}

static void draw_curve(const struct panel *panel, size_t field, const char *colour, double width) {
    printf("<polyline fill='none' stroke-linejoin='round' stroke='%s' stroke-width='%g' points='", colour,
           width);
    ARRAY_EACH (sample, &frames) {
        printf("%.1f,%.1f ", x_of(sample->time), y_of(panel, *(double *)((char *)sample + field)));
    }
    puts("'/>");
}

static void draw_moves_and_legend(void) {
    int moves = 0;
    ARRAY_EACH (rpc, host_rpcs(rig.host)) {
        if (rpc->kind != HOST_RPC_MOVE)
            continue;
        moves++;
        printf("<circle cx='%.1f' cy='%.1f' r='3.5' fill='" MOVE_COLOUR "'/>\n", x_of(rpc->time),
               y_of(&heights, rpc->position.z));
    }
    puts("<path d='M600 99h28' stroke-width='6' stroke='" BODY_COLOUR
         "'/><text x='636' y='103'>The body</text>");
    puts("<path d='M600 119h28' stroke-width='1.8' stroke='" SCREEN_COLOUR "'/>"
         "<text x='636' y='123'>Its object on the screen</text>");
    printf("<circle cx='614' cy='139' r='3.5' fill='" MOVE_COLOUR "'/>"
           "<text x='636' y='143'>A move is sent (%d in all)</text>\n",
           moves);
    printf("<path d='M%d %.1fH%d' stroke='#52606d' stroke-dasharray='5 4'/>"
           "<text x='%d' y='%.1f' text-anchor='end'>sync error</text>\n",
           LEFT, y_of(&gaps, 10), RIGHT, RIGHT, y_of(&gaps, 10) - 5);
}

int main(void) {
    rig_start((struct rig_options){0});
    struct body ball = rig_ball(0.2, v3(0, 0, 3));
    ball.bounce = 0.75;
    ball.velocity = v3(1, 0, 0);
    rig_create(ball);
    rig.on_step = take_sample;
    rig.step_context = screen_create(0);
    rig_run(SECONDS);

    printf(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13' "
        "fill='#1f2933'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
        WIDTH, HEIGHT);
    draw_panel(&heights);
    draw_panel(&gaps);
    for (int second = 0; second <= SECONDS; second++)
        printf("<text x='%.1f' y='%.0f' text-anchor='middle'>%d s</text>\n", x_of(second), gaps.bottom + 22,
               second);
    draw_curve(&heights, offsetof(struct sample, body), BODY_COLOUR, 6);
    draw_curve(&heights, offsetof(struct sample, screen), SCREEN_COLOUR, 1.8);
    draw_curve(&gaps, offsetof(struct sample, gap), SCREEN_COLOUR, 1.5);
    draw_moves_and_legend();
    puts("</svg>");

    free(rig.step_context);
    array_free(&frames);
    rig_stop();
    return 0;
}

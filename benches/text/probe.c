// Measures a text editor from outside: XTest input in, pixels out. See README.md.
#include "../common/probe.h"

// The contract: the window, and how many dashes the rules have that mark three places in the text.
enum { WIDTH = 1000, HEIGHT = 700, START = 16, MIDDLE = 24, END = 32, SCROLLBAR = 24, FIRST_LINE = 40 };
// The script. Times are in ms everywhere.
enum { KEYS = 10, KEY_GAP = 60, KEYS_LIMIT = 1500, RESIZES = 4, NARROW = 800, SETTLED = 120, LIMIT = 10000, BUSY_LIMIT = 30000 };

// The last look at the screen.
static struct {
    double time;
    struct { int x, y, length; } rule; // the longest level line
    bool is_full;                      // of text, at the top and the bottom, on the left and the right
    uint64_t picture;                  // of the text below the first line, where no caret blinks
    double picture_since;
} seen;
static double dash; // its width

static bool has_text_near(int x, int y) {
    for (int row = y; row < y + 120; row++)
        if (has_text(at(x, row), 100)) return true;
    return false;
}

// There may be a seam of one pixel between dashes.
static bool is_ink(int x, int y) { return (colour(x, y) & 0xFF00) < 0xB000 || (colour(x + 1, y) & 0xFF00) < 0xB000; }

static void look_at_screen(double time) {
    uint64_t picture = 1;
    seen.time = time, seen.rule.length = 0;
    for (int y = 0; y < height; y++) {
        // A rule is longer than this step, and a frame or a window not yet drawn is longer than a rule.
        for (int x = 0; x < width - SCROLLBAR; x += 32) {
            int left = x;
            while (left >= 0 && is_ink(left, y)) left--;
            if (left == x) continue;
            while (x < width - 1 && is_ink(x, y)) x++;
            int length = x - ++left;
            if (length > seen.rule.length && length < NARROW - 100) seen.rule.x = left, seen.rule.y = y, seen.rule.length = length;
        }
        if (y >= FIRST_LINE && y % 5 == 0) picture = hash(at(8, y), NARROW - 2 * SCROLLBAR, picture);
    }
    if (picture != seen.picture) seen.picture = picture, seen.picture_since = time;
    int right = width - 180, low = height - 160;
    seen.is_full = has_text_near(20, 10) && has_text_near(right, 10) && has_text_near(20, low) && has_text_near(right, low);
}

// Looks at the screen if it has been drawn on, or waits until `deadline` for that.
static void step(double deadline) {
    if (!wait_for_events(deadline)) return;
    XGrabServer(display);
    XSync(display, False);
    double time = now();
    for (XEvent event; XEventsQueued(display, QueuedAlready);) {
        XNextEvent(display, &event);
        if (event.type == MapNotify && !event.xmap.override_redirect && !window) window = event.xmap.window;
    }
    if (window) look_at_screen(time);
    XUngrabServer(display);
    XFlush(display);
}

static void run_until(double deadline) {
    while (now() < deadline) step(deadline);
}

// The time from `since` to a screenful of text whose longest rule has so many dashes, or NAN if none came.
static double time_to_rule(int dashes, double since) {
    while (now() < since + LIMIT) {
        if (seen.time > since && seen.is_full && fabs(seen.rule.length / dash - dashes) < 1.5) return seen.time - since;
        step(since + LIMIT);
    }
    return NAN;
}

// Waits for the app to finish what it does in the background.
static void quiesce(void) {
    for (double limit = now() + BUSY_LIMIT; now() < limit;) {
        Cpu before = cpu_now();
        run_until(now() + SETTLED);
        if (cpu_since(before).process < SETTLED / 20) return;
    }
}

static double press(KeySym modifier, KeySym symbol) {
    double time = now();
    if (modifier) XTestFakeKeyEvent(display, XKeysymToKeycode(display, modifier), True, 0);
    XTestFakeKeyEvent(display, XKeysymToKeycode(display, symbol), True, 0);
    XTestFakeKeyEvent(display, XKeysymToKeycode(display, symbol), False, 0);
    if (modifier) XTestFakeKeyEvent(display, XKeysymToKeycode(display, modifier), False, 0);
    XFlush(display);
    return time;
}

// Clicks in the middle of the rule, and by turns cuts that in two with a letter and mends it with Backspace.
static bool type(const char *group, int dashes, bool is_there) {
    static Series times;
    times.count = 0;
    if (is_there) {
        quiesce();
        XTestFakeMotionEvent(display, -1, seen.rule.x + seen.rule.length / 2, seen.rule.y, 0);
        XTestFakeButtonEvent(display, 1, True, 0), XTestFakeButtonEvent(display, 1, False, 0);
        quiesce();
    }
    for (double spent = 0; is_there && times.count < KEYS && (spent < KEYS_LIMIT || times.count % 2);) {
        run_until(now() + KEY_GAP + times.count * 16.7 / KEYS); // at varied phases of a 60 Hz frame
        bool cuts = times.count % 2 == 0;
        double time = time_to_rule(cuts ? dashes / 2 : dashes, press(0, cuts ? XK_o : XK_BackSpace));
        add(&times, time), spent += time, is_there = !isnan(time);
    }
    save_shot(group);
    put(group, "p50_ms", is_there ? percentile(&times, .5) : NAN);
    put(group, "max_ms", is_there ? percentile(&times, 1) : NAN);
    return is_there;
}

// Makes the window narrow and wide by turns. The lines must break anew, and in the wide window as they did at first.
static double resize(void) {
    static Series times;
    quiesce();
    uint64_t wide = seen.picture;
    for (double spent = 0; times.count < RESIZES && spent < KEYS_LIMIT; spent += times.value[times.count - 1]) {
        double start = now(), right_since = NAN;
        XResizeWindow(display, window, width = width == WIDTH ? NARROW : WIDTH, height);
        while (!(now() > fmax(right_since, seen.picture_since) + SETTLED && right_since > 0)) {
            if (now() > start + LIMIT) return NAN;
            step(now() + 5);
            bool is_right = seen.time > start && seen.is_full && (seen.picture == wide) == (width == WIDTH);
            right_since = is_right ? fmin(right_since, seen.time) : NAN;
        }
        add(&times, fmax(right_since, seen.picture_since) - start);
        if (times.count == 1) save_shot("resized");
    }
    return percentile(&times, .5);
}

int main(int argc, char **argv) {
    char *script = argc > 1 ? argv[1] : "";
    bool is_prose = !strcmp(script, "prose");
    int first = argc > 3 && !strcmp(argv[2], "--shots") ? 5 : 3;
    if (argc <= first || strcmp(argv[first - 1], "--") || (!is_prose && strcmp(script, "paragraph")))
        return fputs("usage: probe prose|paragraph [--shots DIR] -- COMMAND... FILE\n", stderr), 2;
    shots = first == 5 ? argv[3] : NULL, width = WIDTH, height = HEIGHT;
    begin_run(80);

    double start = launch(argv + first);
    bool is_well = false;
    while (!(is_well = seen.is_full && seen.rule.length > 8 * START) && now() < start + LIMIT) step(start + LIMIT);
    save_shot("first");
    put("open", "first_frame_ms", is_well ? seen.time - start : NAN);
    dash = (double)seen.rule.length / START;
    if (is_well) take_window(), quiesce();
    put("open", "cpu_until_idle_ms", is_well ? process_cpu(app) : NAN);

    // After a step that fails, the app is in no known state, and the later figures are null.
    is_well = type("key_at_start", START, is_well);
    if (is_well) quiesce();
    double jump = is_well ? time_to_rule(END, press(XK_Control_L, XK_End)) : NAN;
    put("jump_to_end", "ms", jump);
    is_well = type("key_at_end", END, !isnan(jump));
    if (is_prose) {
        is_well = type("key_in_middle", MIDDLE, is_well && !isnan(time_to_rule(MIDDLE, press(0, XK_F5))));
        is_well = is_well && !isnan(time_to_rule(START, press(XK_Control_L, XK_Home)));
        put("resize", "p50_ms", is_well ? resize() : NAN);
    }
    put("memory", "peak_rss_mb", is_well ? proc_value(app, "status", "VmHWM:") / 1024 : NAN);
    end_run();
}

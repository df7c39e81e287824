// What the probes share: an X server of their own, an app on it, its pixels, and figures as JSON. Times are in ms.
#define _GNU_SOURCE
#include <X11/XWDFile.h>
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>
#include <X11/extensions/Xdamage.h>
#include <X11/keysym.h>
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_HEIGHT = 4320, MAX_SAMPLES = 16384 };

static int width, height, scale = 1;
static const char *shots;
static char scratch[] = "/dev/shm/scroll-probe-XXXXXX";
static pid_t server, child, app;
static Display *display;
static Window window;
static int damage_event, stride;
static const uint32_t *screen, *pixels;
static volatile sig_atomic_t interrupted;

// ---- Processes

static double clock_ms(clockid_t clock) {
    struct timespec t;
    return clock_gettime(clock, &t) ? NAN : t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

static double now(void) { return clock_ms(CLOCK_MONOTONIC); }

static int remove_entry(const char *path, const struct stat *s, int type, struct FTW *f) { return remove(path); }

static void clean_up(void) {
    if (child > 0) kill(-child, SIGKILL), waitpid(child, NULL, 0);
    if (server > 0) kill(server, SIGTERM), waitpid(server, NULL, 0);
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void fail(const char *why) {
    printf("{\"error\": \"%s\"}\n", why);
    exit(1);
}

static void on_signal(int number) { interrupted = 1; }

static pid_t spawn(char **argv, int output) {
    pid_t pid = fork();
    if (pid < 0) fail("cannot fork");
    if (pid) return pid;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(output, 1), dup2(output, 2);
    execvp(argv[0], argv);
    perror(argv[0]);
    _exit(127);
}

// The framebuffer is a shared file, so looking at it costs the X server nothing.
static void start_server(int first_display) {
    char name[16], geometry[32], fd[16], path[64], reply[16];
    for (int n = first_display; !display && n < first_display + 10; n++) {
        int ready[2];
        snprintf(path, sizeof path, "/tmp/.X11-unix/X%d", n);
        if (!access(path, F_OK) || pipe(ready)) continue;
        snprintf(name, sizeof name, ":%d", n);
        snprintf(geometry, sizeof geometry, "%dx%dx24", width, height);
        snprintf(fd, sizeof fd, "%d", ready[1]);
        server = spawn((char *[]){"Xvfb", name, "-screen", "0", geometry, "-fbdir", scratch, "-displayfd", fd, "-dpi", "96",
                                  "-nocursor", "-nolisten", "tcp", "-extension", "Composite", "-extension", "GLX", NULL},
                       open("/dev/null", O_WRONLY | O_CLOEXEC));
        close(ready[1]);
        FILE *answer = fdopen(ready[0], "r");
        if (!fgets(reply, sizeof reply, answer)) waitpid(server, NULL, 0), server = 0;
        else if (!(display = XOpenDisplay(name))) break;
        fclose(answer);
    }
    if (!display) fail("cannot start Xvfb (Debian package xvfb)");
    setenv("DISPLAY", name, 1);
    snprintf(path, sizeof path, "%s/Xvfb_screen0", scratch);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    const XWDFileHeader *xwd = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_SHARED, file, 0);
    if (xwd == MAP_FAILED) fail("cannot map the framebuffer");
    stride = ntohl(xwd->bytes_per_line) / 4;
    screen = (const uint32_t *)((const char *)xwd + ntohl(xwd->header_size) + ntohl(xwd->ncolors) * sz_XWDColor);
}

// The number after `key` at the start of a line in a file under /proc.
static double proc_value(pid_t thread, const char *file, const char *key) {
    char text[256];
    double value = 0;
    snprintf(text, sizeof text, "/proc/%d/task/%d/%s", app, thread, file);
    FILE *in = fopen(text, "r");
    while (in && fgets(text, sizeof text, in))
        if (!strncmp(text, key, strlen(key))) value = atof(text + strlen(key));
    if (in) fclose(in);
    return value;
}

static double process_cpu(pid_t pid) {
    clockid_t clock;
    return clock_getcpuclockid(pid, &clock) ? NAN : clock_ms(clock);
}

typedef struct { double wall, ui, process, x; } Cpu;

static Cpu cpu_now(void) { return (Cpu){now(), proc_value(app, "schedstat", "") / 1e6, process_cpu(app), process_cpu(server)}; }

static Cpu cpu_since(Cpu a) {
    Cpu b = cpu_now();
    return (Cpu){b.wall - a.wall, b.ui - a.ui, b.process - a.process, b.x - a.x};
}

static double machine_cpu(void) {
    double user = 0, nice = 0, system = 0;
    FILE *in = fopen("/proc/stat", "r");
    if (!in || fscanf(in, "cpu %lf %lf %lf", &user, &nice, &system) != 3) fail("cannot read /proc/stat");
    fclose(in);
    return (user + nice + system) * 1e3 / sysconf(_SC_CLK_TCK);
}

static void check_alive(void) {
    int status = 0;
    char why[96];
    if (!waitpid(child, &status, WNOHANG)) return;
    if (WIFSIGNALED(status)) snprintf(why, sizeof why, "the app was ended by a signal: %s", strsignal(WTERMSIG(status)));
    else snprintf(why, sizeof why, "the app exited with status %d", WEXITSTATUS(status));
    child = 0, fail(why);
}

// Whether there are events by `deadline`, or within 20 ms.
static bool wait_for_events(double deadline) {
    if (interrupted) fail("interrupted");
    check_alive();
    double wait = fmax(0, fmin(deadline - now(), 20));
    if (!XPending(display))
        ppoll(&(struct pollfd){ConnectionNumber(display), POLLIN}, 1, &(struct timespec){0, wait * 1e6}, NULL);
    return XPending(display);
}

// Starts the app, and returns when that was.
static double launch(char **command) {
    int ignored;
    Window root = DefaultRootWindow(display);
    XDamageQueryExtension(display, &damage_event, &ignored);
    XDamageCreate(display, root, XDamageReportRawRectangles);
    XSelectInput(display, root, SubstructureNotifyMask);
    XSync(display, False);
    unsetenv("WAYLAND_DISPLAY");
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("GTK_A11Y", "none", 1);
    const char *factor = scale == 2 ? "2" : "1";
    setenv("WINIT_X11_SCALE_FACTOR", factor, 1), setenv("QT_SCALE_FACTOR", factor, 1), setenv("GDK_SCALE", factor, 1);
    setenv("XDG_CACHE_HOME", scratch, 1); // no thumbnails survive from an earlier run
    setenv("XDG_RUNTIME_DIR", scratch, 1);
    // Where allowed, the probe (not its children) runs ahead of the app, to keep its own timing true.
    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &(struct sched_param){1});

    double start = now();
    app = child = spawn(command, 2);
    pixels = screen;
    return start;
}

// Checks the app's window, and gives it the keyboard.
static void take_window(void) {
    int ignored;
    XWindowAttributes shape;
    XGetWindowAttributes(display, window, &shape);
    if (shape.x || shape.y || shape.width != width || shape.height != height) fail("the window does not have the size asked for");
    unsigned long count, rest, *pid = NULL;
    XGetWindowProperty(display, window, XInternAtom(display, "_NET_WM_PID", False), 0, 1, False, XA_CARDINAL, &(Atom){0},
                       &ignored, &count, &rest, (unsigned char **)&pid);
    if (pid && count) app = *pid; // the command may be a wrapper
    XSetInputFocus(display, window, RevertToParent, CurrentTime);
}

// ---- Pixels

static const uint32_t *at(int x, int y) { return pixels + y * stride + x; }

static uint32_t colour(int x, int y) { return *at(x, y) & 0xFFFFFF; }

static bool flat(const uint32_t *p, int n) {
    uint32_t differs = 0;
    for (int i = 1; i < n; i++) differs |= p[i] ^ p[0];
    return !(differs & 0xFFFFFF);
}

// Text is darker than stripes, grid lines and highlights, and less even than a window not yet drawn.
static bool has_text(const uint32_t *p, int n) {
    for (int i = 0; i < n; i++)
        if ((p[i] & 0xFF00) < 0xA000) return !flat(p, n);
    return false;
}

// Of a logical pixel's columns, one is enough.
static uint64_t hash(const uint32_t *p, int n, uint64_t h) {
    for (int i = 0; i < n; i += scale) h = (h ^ (p[i] & 0xFFFFFF)) * 0x100000001B3;
    return h;
}

static void save_shot(const char *name) {
    static unsigned char line[3 * 2 * MAX_HEIGHT];
    char path[4096];
    if (!shots) return;
    snprintf(path, sizeof path, "%s/%s.ppm", shots, name);
    FILE *out = fopen(path, "w");
    if (!out) fail("cannot write to the --shots folder");
    fprintf(out, "P6\n%d %d\n255\n", width, height);
    for (int y = 0; y < height; y++, fwrite(line, 3, width, out))
        for (int x = 0; x < width; x++)
            line[3 * x] = *at(x, y) >> 16, line[3 * x + 1] = *at(x, y) >> 8, line[3 * x + 2] = *at(x, y);
    fclose(out);
}

// ---- Figures

typedef struct { double value[MAX_SAMPLES]; int count; } Series;

static void add(Series *s, double value) {
    if (s->count < MAX_SAMPLES) s->value[s->count++] = value;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static double percentile(Series *s, double p) {
    qsort(s->value, s->count, sizeof(double), ascending);
    return s->count ? s->value[(int)ceil(p * s->count) - 1] : NAN;
}

static FILE *json;
static struct { char *text; size_t length; double start, machine, ours; } run;

static void put(const char *group, const char *name, double value) {
    fprintf(json, "%s\n  \"%s.%s\": ", ftell(json) ? "," : "{", group, name);
    fprintf(json, isfinite(value) ? "%.6g" : "null", round(value * 1e3) / 1e3);
}

static void begin_run(int first_display) {
    json = open_memstream(&run.text, &run.length);
    if (!mkdtemp(scratch)) fail("cannot make a folder in /dev/shm");
    atexit(clean_up);
    signal(SIGINT, on_signal), signal(SIGTERM, on_signal);
    start_server(first_display);
    run.start = now(), run.machine = machine_cpu(), run.ours = process_cpu(server) + process_cpu(getpid());
}

static void end_run(void) {
    double wall = now() - run.start, ours = process_cpu(server) + process_cpu(getpid()) + process_cpu(app) - run.ours;
    put("run", "seconds", wall / 1e3);
    put("run", "probe_cpu_pct", 100 * process_cpu(getpid()) / wall);
    put("run", "other_cpu_pct", fmax(0, 100 * (machine_cpu() - run.machine - ours) / wall));
    fclose(json);
    printf("%s\n}\n", run.text);
}

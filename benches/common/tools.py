"""What the comparisons share: packages, the builds of the Qt and GTK peers, rounds and medians."""
import hashlib
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scroll-bench"
BASE_PACKAGES = "build-essential pkg-config xvfb libxtst-dev libxdamage-dev fonts-noto-core".split()
BASE_PACKAGES += ["libxkbcommon-x11-0", "libxcursor1", "libxi6", "libx11-xcb1"]  # winit loads these at run time
NATIVE_PACKAGES = {"qt": ["qt6-base-dev", "qt6-qpa-plugins"], "gtk": ["libgtk-4-dev"]}
NATIVE = {"qt": ("main.cpp", ["c++", "-std=c++17", "-fPIC"], "Qt6Widgets"), "gtk": ("main.c", ["cc"], "gtk4")}


def say(text):
    print(text, file=sys.stderr, flush=True)


def install(packages):
    def installed(package):
        status = subprocess.run(["dpkg-query", "-Wf", "${Status}", package], capture_output=True, text=True)
        return "ok installed" in status.stdout

    if missing := [package for package in packages if not installed(package)]:
        apt = ["sudo"] * (os.getuid() != 0) + ["apt-get", "-qy", "-o", "DPkg::Lock::Timeout=300"]
        try:
            subprocess.run([*apt, "update"], stdout=sys.stderr)  # one broken source need not stop the install
            subprocess.run([*apt, "install", "--no-install-recommends", *missing], stdout=sys.stderr, check=True)
        except (OSError, subprocess.CalledProcessError):
            sys.exit(f"compare: cannot install packages; as root, run: apt-get install {' '.join(missing)}")


def digest(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()[:12]


def build_native(peer, folder):
    source, compiler, library = NATIVE[peer]
    binary = CACHE / f"{peer}-{digest(folder / source)}"
    if not binary.exists():
        say(f"building {peer}")
        flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", library], text=True).split()
        subprocess.run([*compiler, "-O2", folder / source, "-o", binary, *flags], check=True)
    return binary


def in_turns(apps, rounds, run):
    """Each app's results from `run`. Each round starts with another app."""
    runs, names = {app: [] for app in apps}, list(apps)
    for turn in range(rounds):
        for app in names[turn % len(names) :] + names[: turn % len(names)]:
            say(f"round {turn + 1}/{rounds}: {app}")
            runs[app].append(run(app))
    return runs


def median(runs):
    """A figure the probe could not take (null) counts as the worst."""
    middle = {key: statistics.median(math.inf if r[key] is None else r[key] for r in runs) for key in runs[0]}
    return {key: value if math.isfinite(value) else None for key, value in middle.items()}


def cell(value):
    if isinstance(value, (int, float)):
        return f"{value:.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.{1 if abs(value) >= 10 else 2}f}"
    return "-" if value is None else value

"""Lock this process in, for good: Landlock guards the files, and seccomp everything else.

Both work from a list of what is allowed. Neither needs root, a container or a helper program.
"""

import ctypes
import errno
import os
import signal
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
/etc/ld.so.cache /etc/localtime /dev/urandom /proc/cpuinfo /proc/meminfo /proc/self/maps
/proc/self/stat /proc/self/statm /proc/self/status /sys/devices/system/cpu""".split()  # noqa: SIM905

# Not here, and so refused: sockets, new processes, exec, ptrace, chmod, chown, utime, truncate,
# links, extended attributes, shared memory, keyrings, io_uring, mounts and raising a limit.
SYSTEM_CALLS = """read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2
stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
umask brk mmap munmap mremap mprotect madvise mbind membarrier futex set_robust_list rseq
sched_yield sched_getaffinity getcpu rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack
restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime
clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo getpid getppid
gettid getuid geteuid getgid getegid poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
epoll_pwait getsockname sendto recvfrom exit exit_group""".split()  # noqa: SIM905
CLONE_THREAD, PR_SET_PDEATHSIG = 0x10000, 1


def require_isolation() -> None:
    """Raise a ValueError if this machine cannot confine a submission."""
    try:
        if sys.platform != "linux":
            raise OSError("that needs Linux")
        import landlock
        import pyseccomp  # noqa: F401

        landlock.landlock_abi_version()
    except (ImportError, OSError, RuntimeError) as error:
        raise ValueError(
            f"Submissions cannot be isolated on this machine ({error}). Grade on Linux 5.13 or "
            "newer, with Landlock and libseccomp; or pass --no-isolation, which gives students' "
            "code the same access to your files and network as you have."
        ) from None


def confine(scratch: Path, private: list[Path], memory: int, disk: int) -> None:
    """From now on: read only Python and its libraries, and write only in `scratch`."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # never outlive the grader
    ctypes.set_errno(0)  # which the landlock package reads even after a success
    _limit_resources(memory, disk)
    _limit_files(scratch, private)
    _limit_system_calls()


def _limit_resources(memory: int, disk: int) -> None:
    import resource

    import psutil

    limits = {
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + memory,
        resource.RLIMIT_FSIZE: disk,
        resource.RLIMIT_NOFILE: 128,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))


def _limit_files(scratch: Path, private: list[Path]) -> None:
    from landlock import FSAccess, Ruleset

    installed = [Path(p) for p in sys.path if Path(p).name in ("site-packages", "dist-packages")]
    python = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib"]
    roots = {path.resolve() for path in [*map(Path, SYSTEM + python), *installed, PACKAGE]}
    copies = [PACKAGE, *(folder / PACKAGE.name for folder in installed)]
    secret = [copy / part for copy in copies for part in ("practice/sets", "course")]
    hidden = {path.resolve() for path in [*secret, *private] if path.exists()}

    rules = Ruleset()
    for root in filter(Path.exists, roots):
        if root.is_dir():
            rules.allow(root, rules=FSAccess.READ_DIR)
        rules.allow(*_all_but(root, hidden), rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch)
    rules.apply()


def _all_but(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock can only grant, so a folder with a secret in it is granted piece by piece."""
    if path in hidden or path.is_symlink():
        return
    if any(path in secret.parents for secret in hidden):
        for child in path.iterdir():
            yield from _all_but(child, hidden)
    else:
        yield path


def _limit_system_calls() -> None:
    import fcntl
    import socket
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.ENOSYS))  # on which the C library tries an older call
    for name in SYSTEM_CALLS:
        calls.add_rule(ALLOW, name)
    for name in "socket", "execve", "vfork":
        calls.add_rule(ERRNO(errno.EPERM), name)
    for name, flags in ("open", 1), ("openat", 2):  # early Landlock lets a reader truncate
        calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in os.O_WRONLY, os.O_RDWR:
            calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for name in "kill", "tgkill":
        calls.add_rule(ALLOW, name, Arg(0, EQ, os.getpid()))
    for request in fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC:
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, request))
    for request in termios.TCGETS, termios.FIOCLEX, termios.FIONBIO:
        calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # read its own limits
    is_stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)  # joined only to each other, for asyncio
    calls.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), is_stream)
    calls.load()

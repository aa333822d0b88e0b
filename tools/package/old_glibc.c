// Linked into the released Linux component, in place of the functions that glibc 2.27 has under no version:
// before 2.33 the stat family was inline, and fcntl64 came with 2.28. The kernel's 64-bit structures are
// laid out as glibc's.
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __i386__
enum { STAT_AT_CALL = SYS_fstatat64, FCNTL_CALL = SYS_fcntl64 };
#else
enum { STAT_AT_CALL = SYS_newfstatat, FCNTL_CALL = SYS_fcntl };
#endif

int fstatat64(int folder, const char *path, struct stat64 *status, int flags) {
    return (int)syscall(STAT_AT_CALL, folder, path, status, flags);
}

int stat64(const char *path, struct stat64 *status) {
    return fstatat64(AT_FDCWD, path, status, 0);
}

int lstat64(const char *path, struct stat64 *status) {
    return fstatat64(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int fstat64(int descriptor, struct stat64 *status) {
    return fstatat64(descriptor, "", status, AT_EMPTY_PATH);
}

int fcntl64(int descriptor, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return (int)syscall(FCNTL_CALL, descriptor, command, argument);
}

//! Keeps the standard library from asking for the birth time of files, which accelrun never reads.
//!
//! Apptainer mounts a SIF image with squashfuse. Version 0.6.1 over libfuse 3.18 never answers that
//! question, so the first look at a file of the image would hang for ever.

use libc::{c_char, c_int, c_uint, c_void};

/// Takes the place of the C library's, through which the standard library gets all metadata.
#[unsafe(no_mangle)]
unsafe extern "C" fn statx(
    folder: c_int,
    path: *const c_char,
    flags: c_int,
    mask: c_uint,
    answer: *mut c_void,
) -> c_int {
    // SAFETY: the caller's arguments go to the system call that they are meant for.
    unsafe { libc::syscall(libc::SYS_statx, folder, path, flags, mask & !libc::STATX_BTIME, answer) as c_int }
}

/// The standard library's reference is weak, and would not keep the function in the binary.
#[used]
static KEEP: unsafe extern "C" fn(c_int, *const c_char, c_int, c_uint, *mut c_void) -> c_int = statx;

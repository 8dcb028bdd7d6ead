//! The choice of vector instructions, made once at run time.

use std::sync::LazyLock;

use pulp::{Arch, WithSimd};

/// The widest instructions that this processor has. `ADMIXSCOPE_SIMD=avx2` or `none` narrows them, for comparisons.
static ARCH: LazyLock<Arch> = LazyLock::new(|| match std::env::var("ADMIXSCOPE_SIMD").as_deref() {
    Ok("none") => Arch::Scalar,
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
    _ => Arch::new(),
});

/// Runs `work`, usually a closure, compiled for the processor's widest vector instructions.
///
/// Only inlined code gets them: mark the closure, and the functions that it calls in loops, `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<Work: WithSimd>(work: Work) -> Work::Output {
    ARCH.dispatch(work)
}

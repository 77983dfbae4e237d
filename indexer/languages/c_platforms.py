"""What the usual build of C and C++ defines: GCC or Clang, for Linux on x86-64, with no flags."""

import re
from functools import lru_cache

from indexer.languages.c_conditions import UNDEFINED, Macro

_ONES = """
    __linux__ __linux linux __gnu_linux__ __unix__ __unix unix __ELF__ __STDC__ __x86_64__ __x86_64
    __amd64__ __amd64 __LP64__ _LP64 __SSE__ __SSE2__
"""
_VALUES = dict.fromkeys(_ONES.split(), 1) | {
    "__GNUC__": 12,
    "__GNUC_MINOR__": 2,
    "__GLIBC__": 2,
    "__SIZEOF_INT128__": 16,
    "__SIZEOF_POINTER__": 8,
    "__BYTE_ORDER__": 1234,
    "__ORDER_LITTLE_ENDIAN__": 1234,
    "__ORDER_BIG_ENDIAN__": 4321,
}
# Other systems, compilers and processors. Their names come with any number of underscores.
_ELSEWHERE = re.compile(
    r"""_*(?:WIN(?:16|32|64|NT|DOWS)|MSDOS|OS2|VMS|AIX|QNX(?:NTO)?|ANDROID|EMSCRIPTEN)_*
    |_+(?:WIN32_WCE|MSC_(?:FULL_)?VER|MSVC_LANG|MINGW(?:32|64)?|CYGWIN|MSYS|DJGPP|APPLE|MACH
        |(?:Free|Net|Open)BSD(?:_kernel)?|DragonFly|sun|SVR4|hpux|sgi|osf|MVS|PASE|HAIKU|BEOS
        |Fuchsia|vxworks|VXWORKS|wasi|wasm(?:32)?|native_client|minix
        |ibmxl|INTEL_COMPILER|ICC|ICL|BORLANDC|WATCOMC|TINYC|SUNPRO_CC?|IBMC(?:PP)?|xlC|PGI
        |CC_ARM|IAR_SYSTEMS_ICC|ICCARM|MWERKS|DMC|CUDACC|CUDA_ARCH|NVCC|OBJC
        |M_[A-Z\d_]+|i[3-6]86|arm(?:64)?|aarch64|thumb|ARM_\w+|ARMEB|powerpc(?:64)?|ppc(?:64)?
        |PPC(?:64)?|ALTIVEC|VSX|mips(?:64)?|sparc|s390x?|riscv|loongarch(?:64)?|ia64|alpha|hppa
        |m68k|e2k|AVR|AVX\w*|SSS?E[34]\w*|BMI2?|BIG_ENDIAN__)_*
    |NDEBUG""",
    re.VERBOSE,
)
# A switch with which whoever builds the code turns something off, or overrules a choice.
_OVERRIDE = re.compile(r"(?!CONFIG_|HAVE_)(?:\w*_)?(?:NO|DISABLE|WITHOUT|OMIT|FORCE)_\w+")
_OTHER_PLATFORM = re.compile(
    r"(?:^|[/_.-])(?:win(?:32|64|dows|nt)?|msvc|mingw|cygwin|darwin|apple|mac(?:os|osx)?|osx|ios"
    r"|android|\w*bsd|aix|sunos|solaris|os390|zos|haiku|qnx|wasm|arm(?:64)?|aarch64|neon"
    r"|p(?:ower)?pc|mips|riscv|s390x?|sparc|avx\w*|sss?e\d+)[/_.-]",
    re.IGNORECASE,
)


def predefined(name: str) -> Macro | None:
    if name in _VALUES:
        return Macro(1, _VALUES[name])
    return UNDEFINED if _ELSEWHERE.fullmatch(name) or _OVERRIDE.fullmatch(name) else None


@lru_cache(maxsize=4096)
def is_for_other_platform(path: str) -> bool:
    return bool(_OTHER_PLATFORM.search(path))

-- The headers that come with a compiler or an operating system. They are listed, and not looked for, so that a check
-- gives the same result on every machine.
local strings = require("weft.strings")

local system = {}

local function headers(names, folder)
  return strings.set((names:gsub("%S+", (folder or "") .. "%0.h")))
end

local ISO_C = headers([[
  assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic
  stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype]])

local OTHERS = {
  -- POSIX, and what the C libraries of Linux and the BSDs add.
  headers([[
    aio alloca ar byteswap cpio crypt dirent dlfcn elf endian err error execinfo fcntl features fmtmsg fnmatch fts ftw
    getopt glob grp iconv ifaddrs langinfo libgen libintl link malloc memory mntent monetary mqueue ndbm netdb nl_types
    paths poll pthread pty pwd regex resolv sched search semaphore shadow spawn strings stropts syscall sysexits syslog
    tar termios ucontext ulimit unistd util utime utmp utmpx wait wordexp]]),
  headers(
    [[
    auxv cdefs epoll errno event eventfd fcntl file inotify ioctl ipc mman mount msg param poll prctl ptrace queue
    random resource select sem sendfile shm signal signalfd socket stat statfs statvfs syscall sysctl sysinfo sysmacros
    time timeb timerfd times tree types ucontext uio un unistd user utime utsname vfs wait xattr]],
    "sys/"
  ),
  headers("ethernet if if_arp if_dl route", "net/"),
  -- Windows, and the compilers' own.
  headers([[
    bcrypt conio crtdbg dbghelp direct io iphlpapi objbase process psapi rpc schannel security share shellapi shlobj
    shlwapi sspi tchar winbase wincrypt windows winerror winhttp winsock winsock2 winternl ws2tcpip]]),
  headers("arm_neon cpuid cxxabi emmintrin immintrin intrin omp unwind x86intrin xmmintrin"),
  strings.set([[
    algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes ciso646
    climits clocale cmath codecvt compare complex concepts condition_variable coroutine csetjmp csignal cstdarg cstddef
    cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype deque exception execution expected filesystem flat_map
    flat_set format forward_list fstream functional future generator initializer_list iomanip ios iosfwd iostream
    istream iterator latch limits list locale map mdspan memory memory_resource mutex new numbers numeric optional
    ostream print queue random ranges ratio regex scoped_allocator semaphore set shared_mutex source_location span
    spanstream sstream stack stacktrace stdexcept stdfloat stop_token streambuf string string_view strstream syncstream
    system_error thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector
    version]]),
}

local FOLDERS = strings.set("arpa asm bits linux mach netinet")

---@param header string
function system.is_standard(header)
  return ISO_C[header] or false
end

---Whether the system may well have the header. In quotes, a name such as "error.h" is hardly ever meant for it.
---@param include conformance.Include
---@return boolean
function system.has(include)
  local header = include.header --[[@as string]]
  if ISO_C[header] or include.is_quoted then
    return ISO_C[header] or false
  end
  for _, set in ipairs(OTHERS) do
    if set[header] then
      return true
    end
  end
  return FOLDERS[header:match("^(.-)/")] or false
end

return system

# To the collector a handle is a few bytes, whatever C holds behind it. So making one starts a
# collection when the handles, their known bytes or the whole process have grown enough.

"One measure of what may be garbage."
mutable struct Gauge
    "The growth that is always allowed. Beyond it the limit is proportional, so that what lives costs few collections."
    const slack::Int
    level::Int
    "The lowest level since the last collection that was started here, and since the last full one."
    low::Int
    lowest::Int
end

const HANDLE_COUNT = Gauge(2048, 0, 0, 0)
const KNOWN_BYTES = Gauge(256 << 20, 0, 0, 0)
const RESIDENT_BYTES = Gauge(128 << 20, 0, typemax(Int), typemax(Int))
const GAUGES = [HANDLE_COUNT, KNOWN_BYTES, RESIDENT_BYTES]

# Asking the system takes microseconds, so it is done at most once in this many nanoseconds.
const MEASURING_INTERVAL = 2_000_000
const LAST_MEASURED = Ref(UInt64(0))

function set_level!(gauge::Gauge, level::Int)
    gauge.level, gauge.low, gauge.lowest = level, min(gauge.low, level), min(gauge.lowest, level)
    return nothing
end

has_outgrown(gauge::Gauge, base::Int) = gauge.level - base > max(gauge.slack, base ÷ 2)

"Count `resource` in, or with a `sign` of -1 out."
function weigh!(resource::Resource, sign::Int)
    resource.kind.automatic || return nothing
    set_level!(HANDLE_COUNT, HANDLE_COUNT.level + sign)
    set_level!(KNOWN_BYTES, KNOWN_BYTES.level + sign * resource.size)
end

function measure_process()
    bytes = Ref{Csize_t}(0)
    LAST_MEASURED[] = time_ns()
    ccall(:uv_resident_set_memory, Cint, (Ref{Csize_t},), bytes) == 0 || return nothing
    @lock BOOKS set_level!(RESIDENT_BYTES, bytes[] % Int)
end

# glibc holds on to freed memory, which would pass for live and raise the limit each time.
function trim_heap()
    trim = Sys.islinux() ? Libdl.dlsym(process_handle(), :malloc_trim; throw_error = false) : nothing
    trim === nothing || ccall(trim, Cint, (Csize_t,), 0)
    return nothing
end

function collect_and_free(full::Bool)
    GC.gc(full)
    # Julia runs no finalizer under a lock, such as the package's own.
    holds_a_lock() && foreach(drop, @lock BOOKS listeners_first(is_abandoned))
    settle_all()
end

function collect_and_measure(full::Bool)
    collect_and_free(full)
    has_outgrown(RESIDENT_BYTES, RESIDENT_BYTES.low) && trim_heap()
    measure_process()
end

function collect_if_heavy()
    settle()
    # Only the handle that has just been made is new, so there is nothing to find.
    HANDLE_COUNT.level - HANDLE_COUNT.low > 1 || return nothing
    time_ns() - LAST_MEASURED[] > MEASURING_INTERVAL && measure_process()
    is_heavy = any(gauge -> has_outgrown(gauge, gauge.low), GAUGES)
    is_heavy && !is_held_back() && !GC.in_finalizer() && Base.inferencebarrier(lighten)()
    return nothing
end

function lighten()
    collect_and_measure(false)
    # A handle that has lived through a collection is only found by a full one.
    full = any(gauge -> has_outgrown(gauge, gauge.lowest), GAUGES)
    full && collect_and_measure(true)
    @lock BOOKS for gauge in GAUGES
        gauge.low = gauge.level
        full && (gauge.lowest = gauge.level)
    end
    return nothing
end

"Free whatever has been dropped. What a finalizer lets go of may only be found by a second collection."
collect_garbage() = foreach(_ -> collect_and_free(true), 1:2)

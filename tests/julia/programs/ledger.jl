# When, where and in what order the collector frees. It needs two threads.

using Test, Ledger, Serialization

"Call `f` and drop its result, so that nothing refers to it."
@noinline dropping(f) = (Base.invokelatest(f); nothing)

"What one collection frees of what `f` drops."
freed_after(f) = (dropping(f); GC.gc(); yield(); ledger_read())

"Run `f` in a task that stays on the default pool's thread `index`."
function on_thread(f, index)
    task = Task(f)
    ccall(:jl_set_task_tid, Cint, (Any, Cint), task, Threads.nthreads(:interactive) + index - 1)
    return schedule(task)
end

@testset "a free that is only in the shim" begin
    @test freed_after(counted_new) == "0"
end

@testset "nothing is freed inside a callback, and all of it afterwards" begin
    ledger_during(() -> (dropping(() -> item_new(1)); GC.gc(); yield()))
    @test ledger_read() == "1"
end

@testset "a free goes through the hook, and waits for its lock" begin
    parent, before = item_new(1), Ledger.HOOKED[]
    close(guarded_new(parent, 2))
    @test (ledger_read(), Ledger.HOOKED[] - before) == ("2", 1)

    dropping(() -> guarded_new(parent, 3))
    GC.gc()
    guarded_work()
    @test (ledger_read(), Ledger.HOOKED[] - before) == ("3", 3)

    taken, finished = Base.Event(), Base.Event()
    holder = @async @lock Ledger.LOCK (notify(taken); wait(finished))
    wait(taken)
    @test freed_after(() -> guarded_new(item_new(4), 5)) == ""
    sleep(0.05)
    @test ledger_read() == ""
    notify(finished)
    wait(holder)
    @test timedwait(() -> length(Ledger.Runtime.OWNED) == 1, 20; pollint = 0.01) === :ok
    @test ledger_read() == "5 4"

    # The automatic free of the child is waiting for the lock that its parent is closed under.
    dropping(() -> guarded_new(parent, 6))
    GC.gc()
    @lock Ledger.LOCK (sleep(0.05); close(parent))
    @test ledger_read() == "6 1"
end

@testset "a free that waits for C's lock lets its holder collect" begin
    inside = Threads.Atomic{Bool}(false)
    dropper = on_thread(2) do
        while !inside[] GC.safepoint() end
        dropping(() -> item_new(1))
        GC.gc()
    end
    visit() = (inside[] = true; while ledger_waiting[] == 0 GC.safepoint() end; GC.gc(false))
    foreach(wait, (on_thread(() -> ledger_during(visit), 1), dropper))
    @test ledger_read() == "1"
end

@testset "a task stays on its thread during a callback, and only then" begin
    task = Threads.@spawn begin
        threads, pinned = Set{Int}(), Ref(false)
        ledger_during() do
            pinned[] = current_task().sticky
            foreach(_ -> (push!(threads, Threads.threadid()); wait(Threads.@spawn nothing)), 1:200)
        end
        (length(threads), pinned[], current_task().sticky)
    end
    @test fetch(task) == (1, true, false)
end

@testset "one collection frees holders and children first" begin
    @test freed_after(() -> item_keep(item_new(1), item_new(2))) == "1 2"
    @test freed_after(() -> (kept = item_new(2); item_keep(item_new(1), kept))) == "1 2"
    @test freed_after(() -> item_keep(item_new(1), item_child(item_new(3), 2))) == "1 2 3"
    @test freed_after(() -> (outer = item_new(2); item_keep(outer, item_child(outer, 1)))) == "1 2"
    @test freed_after(() -> (a = item_new(1); b = item_new(1); item_keep(a, b); item_keep(b, a))) == "1 1"

    parent = item_new(4)
    children = [item_child(parent, id) for id in (2, 1, 3)]
    item_keep(children[2], children[1])
    item_keep(children[1], children[3])
    close(parent)
    @test ledger_read() == "1 2 3 4"
    @test isempty(Ledger.Runtime.KEPT) && isempty(Ledger.Runtime.HOLDERS)
end

@testset "a closure may refer to its own handle, and use another as that is freed" begin
    seen = []
    @test "1 2" == freed_after() do
        holder, other = item_new(1), item_new(2)
        item_on_free(holder, () -> push!(seen, (holder isa Ledger.Handle, isopen(other))))
    end
    @test seen == [(true, true)]
end

@testset "what a handle keeps outlives its wrapper once C has taken it over" begin
    taker = item_new(1)
    @test freed_after(() -> (taken = item_new(2); item_keep(taken, item_new(3)); item_take(taker, taken))) == ""
    close(taker)
    @test freed_after(() -> nothing) == "1 3"
end

@testset "a borrowed handle is not freed twice" begin
    whole, taken = item_new(1), item_new(2)
    item_take(whole, taken)
    for borrowed in (item_part(whole), taken)
        @test_throws "not yours" item_free(borrowed)
        @test_throws "not yours" item_take(whole, borrowed)
    end
    close(whole)
    @test freed_after(() -> (owner = item_new(3); GC.@preserve owner item_free(item_newest()))) == "1 3"
end

round_trip(x) = (io = IOBuffer(); serialize(io, x); deserialize(seekstart(io)))

@testset "a copy is no second owner" begin
    item, block = item_new(1), block_new(8)
    item_on_free(item, () -> nothing)
    @test deepcopy((item, [block])) == (item, [block]) && deepcopy(item) === item
    @test_throws MethodError copy(item)
    for restored in round_trip((item, item_newest(), item_part(item), block))
        @test !isopen(restored)
        @test_throws "freed" restored[]
        restored isa Ledger.Handle && @test_throws "freed" item_part(restored)
        close(restored)
    end
    @test_throws ArgumentError item_free(round_trip(item))
    @test ledger_read() == ""
    foreach(close, (item, block))
    @test freed_after(() -> nothing) == "1"

    box = Ledger.Box(window(stride = 1))
    for other in (copy(box), deepcopy(box), round_trip(box))
        other.stride += 1
        @test (box.stride, other.stride) == (1, 2)
    end
end

@testset "C knows a function again" begin
    hearing(tune) = note -> push!(tune, note)
    tune = []
    bell_watch(hearing(tune))
    GC.gc()
    @test (bell_unwatch(hearing(tune)), bell_unwatch(hearing([]))) == (1, 0)
    # This one would be given its argument as another type.
    @test bell_is_watched_by(hearing(tune)) == 0
end

function most_alive(make, count)
    GC.gc()
    yield()
    ledger_most_alive[] = 0
    foreach(_ -> make(), 1:count)
    return ledger_most_alive[]
end

@testset "what is dropped does not pile up" begin
    @test most_alive(() -> heavy_new(1), 10_000) < 5000
    @test most_alive(() -> block_new(64 << 20), 30) < 12
    @test most_alive(() -> heavy_new(32 << 20), 40) < 25
    # No finalizer runs under a lock.
    @test @lock(ReentrantLock(), most_alive(() -> heavy_new(1), 10_000)) < 5000
end

"How many blocks are left after `f`, and whatever that dropped, has been collected."
blocks_after(f) = (dropping(f); GC.gc(); yield(); ledger_alive[])

@testset "calls and frees take the package's lock, which a callback may take again" begin
    work() = foreach(count -> (vault_during(() -> vault_new(1)); count % 40 == 0 && GC.gc(false)), 1:200)
    foreach(wait, [on_thread(work, index) for index in 1:2])
    blocks_after(() -> vault_new(1))
    # Another thread may still be making the frees that waited for the lock.
    @test (timedwait(() -> ledger_alive[] == 0, 20; pollint = 0.01), vault_clashes[]) == (:ok, 0)
    @test_throws "inside" vault_during(() -> error("inside"))
    @test !islocked(Ledger.PACKAGE_LOCK)

    taken, finished = Base.Event(), Base.Event()
    dropped = Ref{Any}(nothing)
    dropping(() -> dropped[] = vault_new(1))
    holder = on_thread(() -> vault_during(() -> (notify(taken); wait(finished))), 2)
    wait(taken)
    @test blocks_after(() -> dropped[] = nothing) == 1
    notify(finished)
    @test timedwait(() -> ledger_alive[] == 0, 20; pollint = 0.01) === :ok
end

@testset "a key may be an address or a record" begin
    holder, places = item_new(9), zeros(2)
    @test freed_after(() -> foreach(id -> item_put_at(holder, view(places, id:2), item_new(id)), 1:2)) == ""
    @test freed_after(() -> item_put_at(holder, pointer(places), holder)) == "1"
    @test freed_after(() -> foreach(id -> item_put_under(holder, tag(7, id), item_new(id + 2)), 1:2)) == ""
    @test freed_after(() -> item_put_under(holder, tag(7, 2), holder)) == "4"
    close(holder)
    @test sort(split(freed_after(() -> nothing))) == ["2", "3", "9"]
end

@testset "a holder keeps the block that a record points into, however that is given" begin
    bare(block, offset) = order(target = pointer(block) + offset)
    boxed() = (box = Ledger.Box(order()); dropping(() -> box.target = block_new(8)); GC.gc(); box)
    # The block has been collected, but is not freed before the callback returns.
    late(holder) = ledger_during() do
        record = Ref{order}()
        dropping(() -> record[] = order(target = block_new(8)))
        GC.gc()
        item_order(holder, record[])
    end
    for (give, kept) in [(holder -> (block = block_new(8); GC.@preserve block item_order(holder, bare(block, 7))), 1),
                         (holder -> (block = block_new(8); GC.@preserve block item_order(holder, bare(block, 8))), 0),
                         (holder -> item_order(holder, (target = block_new(8) + 4, label = "x"^3)), 1),
                         (holder -> item_order_now(holder, (; target = block_new(8))), 1),
                         (holder -> item_order(holder, Ledger.Box{order}(; target = block_new(8))), 1),
                         (holder -> item_order(holder, boxed()), 1),
                         (late, 1)]
        holder = item_new(1)
        @test blocks_after(() -> give(holder)) == kept
        @test blocks_after(() -> close(holder)) == 0
    end
    ledger_read()
end

@testset "a view keeps its base, and is refused after it" begin
    seen = Ref{Any}()
    @test freed_after(() -> seen[] = item_window(item_new(5))) == ""
    strides() = (seen[].stride, window_stride(seen[]), window_stride_at(seen[]), window_stride(Ledger.with(seen[]; stride = 2)))
    dropping(() -> @test strides() == (5, 5, 5, 2))
    @test freed_after(() -> seen[] = nothing) == "5"

    base = item_new(6)
    stale = item_window(base)
    boxed = Ledger.Box(stale)
    close(base)
    for use in (window_stride, window_stride_at, view -> view.stride, getindex, _ -> window_stride_at(boxed))
        @test_throws "freed" use(stale)
    end
    @test ledger_read() == "6"

    start = window_start(fill(3.0, 4))
    GC.gc()
    litter = [fill(-1.0, 4) for _ in 1:10_000]
    @test unsafe_load(start, 4) == 3 && start != C_NULL
end

@testset "a handle whose context cannot be asked for has none" begin
    @test freed_after(() -> stray_new(1)) == "1"
end

@testset "a result may point into a converted copy" begin
    text = "0123456789"^2
    numbers, rest = window_of(1:4), text_after(SubString(text, 1, 10), 7)
    GC.gc()
    litter = [(fill(-1.0, 4), "x"^10) for _ in 1:100_000]
    @test unsafe_load(numbers.data, 2) == 2
    @test GC.@preserve text unsafe_string(Ptr{UInt8}(rest)) == "789"
    count = length(Ledger.Runtime.LASTING_COPIES)
    window_of([1.0]), window_of([1])
    @test length(Ledger.Runtime.LASTING_COPIES) == count
end

@testset "an empty array over NULL has an address" begin
    @test is_null_array(unsafe_wrap(Array, Ptr{Cdouble}(C_NULL), 0)) == is_null_array(block_new(0)) == 0
end

# These are left for the exit, which must free 2 before 3, both 1 and 3 before 4, and 5 last.
const SURVIVORS = let fourth = item_new(4), first = guarded_new(fourth, 1), second = item_new(2)
    third = item_child(fourth, 3)
    item_keep_all(second, [third], 1)
    (first, second, third, fourth, stubborn_new(5, 4))
end

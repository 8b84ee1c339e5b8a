# Packages that do not use each other have a runtime each, but work in one process: `cuda` and `cudart`
# capture on the same streams and reset the same devices. What they have in common is made of Base's
# types alone, so two runtimes can share it exactly if they declare it alike.

"An open capture. `hand_over` makes the handle that was `lent` to it keep a vector of objects."
const Capture = @NamedTuple{on::Tuple{Symbol,UInt64}, runtime::Module, lender::Any, lent::Any, lent_value::UInt64,
                            hand_over::Any, kept::Base.IdSet{Any}}

"""
`flags` has each runtime's `CAPTURING`. `freeing` counts the automatic frees that a capture or the
end of a context must wait for, and `pauses` the calls that are ending a context. `held_back` counts,
for each thread, the callbacks and frees that are under way on it.
"""
const Commons = @NamedTuple{lock::Threads.SpinLock, runtimes::Vector{Module}, flags::Vector{Threads.Atomic{Bool}},
                            captures::Vector{Capture}, freeing::Threads.Atomic{Int}, pauses::Threads.Atomic{Int},
                            held_back::Vector{Threads.Atomic{Int}}}

const COMMONS = Ref(Commons((Threads.SpinLock(), Module[], Threads.Atomic{Bool}[], Capture[],
                             Threads.Atomic{Int}(0), Threads.Atomic{Int}(0), [Threads.Atomic{Int}(0) for _ in 1:256])))
const CAPTURING = Threads.Atomic{Bool}(false)

"Whether `x` is another runtime's `Allocation`, which has the same fields as ours."
is_peers_block(::X) where {X} = hasfield(X, :resource) && hasfield(X, :size) && nameof(X) === :Allocation

function commons_of(package::Module)
    runtime = isdefined(package, :Runtime) ? getglobal(package, :Runtime) : nothing
    commons = runtime isa Module && isdefined(runtime, :COMMONS) ? getglobal(runtime, :COMMONS) : nothing
    return commons isa Base.RefValue{Commons} && !isempty(commons[].runtimes) ? commons[] : nothing
end

function join_peers()
    for package in Base.loaded_modules_array()
        found = commons_of(package)
        found === nothing || (COMMONS[] = found; break)
    end
    commons = COMMONS[]
    @lock commons.lock begin
        push!(commons.runtimes, Runtime)
        push!(commons.flags, CAPTURING)
        CAPTURING[] = !isempty(commons.captures)
    end
    return nothing
end

"What the function of this `name` gives in this runtime, and in each of the others. Hold no spin lock."
function in_each_runtime(name::Symbol, @nospecialize(arguments...))
    commons = COMMONS[]
    others = @lock commons.lock filter(!=(Runtime), commons.runtimes)
    return Any[invokelatest(getglobal(runtime, name), arguments...) for runtime in pushfirst!(others, Runtime)]
end

"Wait for the automatic frees that other threads had begun before they were told not to."
function await_frees()
    # Inside a callback, one of them may be waiting for this thread.
    while COMMONS[].freeing[] > 0 && !is_held_back()
        give_way()
    end
end

give_way() = (GC.safepoint(); GC.in_finalizer() || yield(); nothing)

"Begin no automatic free, anywhere, until [`resume_frees`](@ref): C is about to end a context, and its handles."
pause_frees() = (Threads.atomic_add!(COMMONS[].pauses, 1); await_frees())

"Undo one [`pause_frees`](@ref)."
resume_frees() = (Threads.atomic_sub!(COMMONS[].pauses, 1); nothing)

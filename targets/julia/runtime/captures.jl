# While a capture is open, C records the work that it is given, to run it later. Captures are the whole process's.

const RECORDED = (Symbol("#recorded"), 0)

"Whether a capture is open, in any package."
@inline is_capturing() = CAPTURING[]

function change_captures(change)
    commons = COMMONS[]
    return @lock commons.lock begin
        result = change(commons.captures)
        foreach(flag -> Threads.atomic_xchg!(flag, !isempty(commons.captures)), commons.flags)
        Threads.atomic_xchg!(CAPTURING, !isempty(commons.captures))
        result
    end
end

"""
    begin_capture(kind => on, [kind => into])

Open a capture on a handle. `into` is the handle that the work goes to, if that exists already.
"""
function begin_capture((name, on)::Pair{Symbol}, into::Union{Nothing,Pair{Symbol}} = nothing)
    @nospecialize
    # A program that is nearly always capturing has no other moment for these.
    is_capturing() || in_each_runtime(:retry_delayed)
    lent = into === nothing || is_null(last(into)) ? nothing : last(into)
    hand_over = lent === nothing ? nothing : objects -> keep_all(RECORDED, into, objects)
    capture = Capture((key(name, on), Runtime, resource_of(on), lent, identity_of(lent), hand_over, Base.IdSet{Any}()))
    change_captures(captures -> push!(captures, capture))
    await_frees()
    return nothing
end

"Make every open capture keep `objects`."
@noinline function record(@nospecialize(objects...))
    needed, commons = bases_of(objects), COMMONS[]
    @lock commons.lock foreach(capture -> union!(capture.kept, needed), commons.captures)
    return nothing
end

was_lent(capture::Capture, value::UInt64) = capture.lent !== nothing && capture.lent_value == value

"The open capture that the handle with this value has been lent to, or `nothing`."
function borrower_of(value)
    id, commons = identity_of(value), COMMONS[]
    return @lock commons.lock begin
        index = findlast(capture -> was_lent(capture, id), commons.captures)
        index === nothing ? nothing : commons.captures[index]
    end
end

# Another package has another name for the same kind of handle.
is_foreign_on(capture::Capture, id::Key) = capture.runtime !== Runtime && last(capture.on) == last(id)

"""
    end_capture(kind => on, [kind => work])

Close one capture on a handle. `work`, or else the handle that was lent, keeps what the capture kept.
"""
function end_capture((name, on)::Pair{Symbol}, work::Union{Nothing,Pair{Symbol}} = nothing)
    @nospecialize
    id, commons = key(name, on), COMMONS[]
    capture = @lock commons.lock begin
        index = findlast(capture -> capture.on == id, commons.captures)
        index === nothing && (index = findlast(capture -> is_foreign_on(capture, id), commons.captures))
        index === nothing ? nothing : commons.captures[index]
    end
    capture === nothing || close_capture(capture, work)
    return free_loosened()
end

function close_capture(capture::Capture, @nospecialize(work))
    objects = @lock COMMONS[].lock collect(Any, capture.kept)
    # First, since what was dropped meanwhile may be freed as soon as the capture is closed.
    if work !== nothing && !is_null(last(work)) && !was_lent(capture, identity_of(last(work)))
        keep_all(RECORDED, work, objects)
    elseif capture.lent !== nothing
        invokelatest(capture.hand_over, objects)
    end
    change_captures(captures -> filter!(other -> other.kept !== capture.kept, captures))
    @lock BOOKS foreach(x -> loosen!(resource_of(x)::Resource), push!(objects, capture.lent))
    return nothing
end

open_captures() = @lock COMMONS[].lock copy(COMMONS[].captures)

"Close the captures on handles that have been freed."
close_captures(gone::Vector{Resource}) = is_capturing() ? foreach(each -> close_captures(each.key, each), gone) : nothing

function close_captures(id::Key, resource::Resource)
    is_capturing() && for capture in open_captures()
        is_on = capture.on == id || last(id) >= LEAST_ADDRESS && is_foreign_on(capture, id)
        (is_on || resource !== UNOWNED && capture.lender === resource) && close_capture(capture, nothing)
    end
    return nothing
end

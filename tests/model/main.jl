# Does what the library says.
using World

const slots = Vector{Any}(nothing, world_slots())
const views = copy(slots)

# It refers to its own handle, which must not keep that from being freed.
listener_for(handle) = () -> (Base.donotdelete(handle); obey())

@noinline function perform(what, kind, slot, other, number)
    call(verb, arguments...) = getfield(World, Symbol("k", kind, "_", verb))(arguments...)
    what == MAKE && (slots[slot] = call(:make, other == 0 ? nothing : slots[other]))
    what == USE && call(:use, slots[slot])
    what == FREE && call(:free, slots[slot])
    what == CLOSE && close(slots[slot])
    what == DROP && (slots[slot] = nothing)
    what == COPY && (slots[other] = deepcopy(slots[slot]))
    what == SAME && (slots[other] = call(:same, slots[slot]))
    what == KEEP && call(:keep, slots[slot], number, slots[other])
    what == CLEAR && call(:clear, slots[slot])
    what == VIEW && (views[other] = call(:view, slots[slot]))
    what == PEEK && world_peek(views[slot])
    what == UNVIEW && (views[slot] = nothing)
    what == LISTEN && call(:listen, slots[slot], listener_for(slots[slot]))
    what == FIRE && call(:fire, slots[slot])
    what == ENTER && world_enter(number)
    what == RESET && world_reset(number)
    what == BEGIN && world_begin(slots[slot])
    what == RUN && call(:run, slots[slot])
    what == END && (slots[slot] = world_end(slots[other]))
    what == COLLECT && GC.gc()
    return DONE
end

function obey()
    while (step = world_next(); step.what != Integer(STOP))
        outcome = try
            perform(action(step.what), step.kind, step.slot, step.other, step.number)
        catch e
            e isa WorldError ? RAISED : e isa ArgumentError ? REFUSED : rethrow()
        end
        world_done(Integer(outcome))
    end
end

obey()

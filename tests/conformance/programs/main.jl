using Lab
import Annex

struct Oops <: Exception end

# "refused" stands for any error that is raised before or around C, and not by it.
function attempt(code, label, describe = e -> "failed with $(Integer(e.code))")
    outcome = try
        code()
        "no error"
    catch e
        e isa LabError ? describe(e) : e isa Oops ? "the closure's error" :
        e isa Union{ArgumentError,DimensionMismatch,InexactError,OverflowError} ? "refused" : rethrow()
    end
    say("$label: $outcome")
end
explain(code, label) = attempt(code, label, e -> "$(e.name) ($(Integer(e.code))): $(e.message)")
oops(_...) = throw(Oops())
number(label, x) = say_number(label, Float64(x))
numbers(label, values) = say(join(["$label:"; map(x -> Int(Integer(x)), values)], ' '))
# What one finalizer lets go of is only found by the next collection.
# A free that may call back waits for a task.
collect_all() = foreach(_ -> (GC.gc(); yield()), 1:3)
@noinline call(code) = (Base.invokelatest(code); nothing)
scope(code) = (call(code); collect_all())
scenario(code, name) = (say("== $name"); attempt(code, "end"))
# Julia may collect a variable after its last use, even before its scope ends.
@noinline used(values...) = Base.donotdelete(values...)

const first_code = try fail_quietly() catch e e.code end

scenario("values") do
    bounds = bounds_of(5)
    numbers("bounds", [bounds.least, bounds.most])
    number("bumped", bump(1))
    show_maybe(3); show_maybe()
    number("delivered", deliver())
    configure((level = 6,))
    attempt(() -> poke(nothing), "a NULL pointer")
    show_names("", nothing)
    attempt(() -> show_names(nothing, "x"), "a NULL string")
    number("odd", is_odd(3))
    open_taps(TAP_HOT | TAP_COLD, GRADE_HIGH)
    number("next", Lab.Runtime.number(next_shelf_number(next_shelf_number(1))))
    number("conjugate", imag(conjugate(1 + 2im)))
    number("variadic", add_two(1.5, 2))
    set_double_option(2.5)
    number("macro and inline", twice(thrice(2)))
end

scenario("arrays") do
    show_ints(1:2); show_ints(Cint[])
    show_optional(Cint[]); show_optional()
    show_bytes(UInt8[]); show_bytes()
    show_text("ab"); show_text(""); show_text()
    show_pairs([1], [2])
    attempt(() -> show_pairs(1:2, [3]), "unequal lengths")
    show_triple(1:3)
    attempt(() -> show_triple(1:4), "not three")
    attempt(() -> show_short(zeros(UInt8, 128)), "too long for its count")
    show_wide(1:3)
    show_words(["a", "b"]); show_words(String[])
    numbers("negated", negate_all(Cint[1, 2]))
    numbers("counted", count_to(2)); numbers("counted", count_to(0))
    attempt(() -> count_to(-1), "a negative length")
    foreach(claim -> numbers("filled", fill_some(3, claim)), (2, 9, -1))
    numbers("packed", codeunits(fill_packed(5))); number("nibbled", nibble(1:3))
    numbers("ordered", fill_ordered(Ref(Cint(2))))
    numbers("through", fill_through(4))
    say_text("spelled", spell(3)); say_text("spelled", spell(0))
    attempt(() -> spell(-1), "a negative answer")
    numbers("row", copy_row(2))
    attempt(() -> copy_row(-1), "a negative size")
    numbers("lent", lend_ints(2)); numbers("lent", lend_ints(-1))
    numbers("absent", [isnothing(lend_nothing(0, 0)), isnothing(lend_nothing(0, 1))])
    numbers("given", give_ints())
    say_text("given", give_text())
    give_unwanted_text()
    poured = pour(2, UInt8[5, 6, 7])
    numbers("poured", poured.sink); number("consumed", poured.consumed)
    numbers("poured", pour(0, UInt8[]).sink)
    attempt(() -> point_away(4), "a span that C points elsewhere")
end

scenario("errors") do
    number("errno of the very first call", first_code)
    attempt(() -> end_with(0), "success")
    explain(() -> end_with(1), "failure")
    attempt(() -> end_with(77), "an unknown code")
    number("an answer", Integer(poll_with(2)))
    attempt(() -> poll_with(1), "no answer")
    numbers("plain statuses", [last_status(), unchecked_status(), shown_status()])
    number("halved", halve(4))
    explain(() -> halve(3), "through a parameter")
    numbers("tolerated", list_tight())
    number("a second success", step_with(100))
    explain(() -> step_with(5), "named by a macro")
    attempt(() -> other_step(5), "checked by a rule")
    number("packed", pack(3))
    explain(() -> pack(-5), "by a predicate")
    stain_errno()
    attempt(fail_quietly, "no errno")
    attempt(() -> fail_with_errno(2), "errno")
    number("errno as an answer", fail_with_errno(11))
end

scenario("handles") do
    scope(() -> jar_show(jar_make(1)))
    scope() do
        jar = jar_make(2)
        say_text("label", jar_label(jar))
        scope(() -> jar_show(jar_newest()))
        explain(() -> jar_break(jar), "detail")
        jar_drop(jar)
        attempt(() -> jar_show(jar), "after freeing")
    end
    scope(() -> (jar = jar_make(1); explain(() -> jar_break(jar), "no detail"); jar_smash(jar)))
    scope(() -> (lid = lid_make(jar_make(2), 7); explain(() -> lid_break(lid), "the parent's detail"); used(lid)))
    attempt(() -> jar_show(nothing), "a NULL handle")
    scope() do
        jars = [jar_make(3), jar_make(4)]
        attempt(() -> jar_drop_all(jars[[1, 1]]), "twice in one array")
        jar_drop_all(jars)
    end
    scope(() -> (lid = lid_make(jar_make(5), 1); collect_all(); say("the lid is still here"); used(lid)))
    scope() do
        jar = jar_make(6); lid = lid_make(jar, 2); jar_drop(jar)
        attempt(() -> lid_drop(lid), "a child after its parent")
    end
    scope(() -> (jar = jar_make(7); lid = lid_make(jar, 3); jar_drop_all([jar]); used(lid)))
    scope() do
        other = jar_make(8); lid = lid_make_for(other, jar_make(9), 4); jar_drop(other)
        collect_all(); say("the lid is still here"); used(lid)
    end
    scope() do
        jar = jar_make(10); lid = lid_make_over(nothing, jar, 5); top = lid_make_over(lid, jar, 6)
        jar_drop(jar); used(top)
    end
    scope(() -> jar_show(jar_try(20, 1)))
    attempt(() -> jar_try(30, 2), "out of memory twice")
    scope(() -> jar_show(jar_list()))
    scope(() -> ticket_take(1))
    scope(() -> ticket_return(ticket_take(2)))
    scope(() -> (plan = plan_make(5); plan_show(plan); plan_show(PLAN_DEFAULT); plan_show(nothing); used(plan)))
    scope(() -> plan_show(plan_make(0)))
    scope() do
        block = block_make(8)
        block_clear(block, 8); block_clear(block, -1)
        attempt(() -> block_clear(block, 9), "too little room"); used(block)
    end
end

scenario("contexts") do
    lamps = map(lamp_make, 1:6)
    room_enter(2)
    scope(() -> (room_enter(3); lamp = lamp_make(7); room_enter(2); used(lamp)))
    lamp_drop(lamps[1])
    lamp_drop_slowly(1, lamps[2])
    lamp_drop_all(lamps[3:4])
    scope() do
        lamp = lamp_make(8)
        attempt(() -> lamp_drop_all([lamp, lamps[5]]), "two rooms at once")
        room_close(1)
        attempt(() -> lamp_drop(lamps[6]), "after its room"); used(lamp)
    end
    scope(() -> (lamp = lamp_make(9); room_reset(); used(lamp)))
end

scenario("keeping") do
    scope(() -> (shelf = shelf_make_with(1, jar_make(1)); collect_all(); shelf_show(shelf)))
    scope() do
        shelf = shelf_make(2)
        scope(() -> shelf_put(shelf, jar_make(2))); shelf_show(shelf)
        scope(() -> shelf_put(shelf, jar_newest())); shelf_show(shelf)
        scope(() -> shelf_put(shelf, jar_make(3))); shelf_show(shelf)
    end
    scope() do
        shelf = shelf_make(3)
        scope(() -> shelf_offer(shelf, jar_make(4), 0))
        scope(() -> (jar = jar_make(5); attempt(() -> shelf_offer(shelf, jar, 1), "a failed offer"); used(jar)))
        scope(() -> shelf_offer(shelf, jar_make(6), 0))
        other = jar_make(7)
        shelf_offer(shelf, other, 2); collect_all(); shelf_show(shelf)
        scope(() -> shelf_offer(shelf, other, 0)); used(shelf)
    end
    scope() do
        shelf = shelf_make(4)
        scope(() -> shelf_queue(shelf, jar_make(8)))
        scope(() -> shelf_wait(shelf, 2)); say("still waiting")
        scope(() -> shelf_wait(shelf, 0)); say("waited")
        scope(() -> shelf_adopt(shelf, jar_make(9))); say("adopted")
        scope(() -> say_text("old title", shelf_rename(shelf, join(["fir", "st"]))))
        say_text("old title", shelf_rename(shelf, "second")); used(shelf)
    end
    scope(() -> pin(jar_make(10))); scope(unpin)
end

scenario("refusing") do
    scope() do
        jar = jar_make(1); door = door_make(jar, 1); door_jam(1)
        attempt(() -> door_close(door), "a jammed door")
        attempt(() -> jar_drop(jar), "its parent")
        door_show(door); door_jam(0); door_close(door); used(jar)
    end
    scope() do
        door = door_make(jar_make(2), 2); door_jam(1); used(door)
    end
    say("dropped while jammed"); door_jam(0); scope(flag_make)
    scope() do
        shelf = shelf_make(1)
        scope(() -> (jar = jar_make(3); attempt(() -> shelf_accept(shelf, jar, 1), "not accepted"); used(jar)))
        scope(() -> shelf_accept(shelf, jar_make(4), 0)); say("accepted"); used(shelf)
    end
end

scenario("queues") do
    scope() do
        queue, flag = queue_make(1), flag_make()
        scope(() -> queue_add(queue, jar_make(1))); flag_set(flag, queue)
        scope(() -> queue_add(queue, jar_make(2)))
        scope(() -> flag_wait(flag)); say("waited"); used(queue)
    end
    scope(() -> queue_drop(queue_make(2)))
    scope(() -> (queue = queue_make(3); scope(() -> queue_add(queue, jar_make(3))); queue_drop(queue)))
    scope(scratch_make)
    scope(() -> scratch_drop(scratch_make()))
    scope() do
        shelf = shelf_make(1)
        scope(() -> shelf_set(shelf, 0, jar_make(4))); scope(() -> shelf_set(shelf, 1, jar_make(5)))
        jar = jar_make(6)
        scope(() -> shelf_set_through(shelf, 0, jar)); say("replaced one")
        scope(() -> shelf_set(shelf, 1, jar)); say("replaced both"); used(shelf)
    end
    scope() do
        shelf = shelf_make(2)
        scope(() -> (jar = jar_make(7); shelf_pack(shelf, (count = 1, jar = jar)); used(jar)))
        copy = shelf_copy(3, shelf); shelf_drop(shelf); collect_all(); shelf_show(copy)
    end
    scope() do
        shelf = shelf_make(4)
        scope(() -> hook_hang(shelf_hook(shelf), jar_make(8)))
        copy = shelf_copy(5, shelf); shelf_drop(shelf); collect_all(); shelf_show(copy)
    end
    scope(() -> (jar = jar_make(9); lend(jar); scope(() -> (lend(jar_make(10)); reclaim(jar, 0)))))
    scope(() -> reclaim(jar_newest(), 1)); say("still lent")
    scope(() -> reclaim(jar_newest(), 0))
    scope(() -> (inside = jar_inside(jar_make(12)); collect_all(); inside_show(inside)))
    scope() do
        jar = jar_make(13); inside = jar_inside(jar); jar_drop(jar)
        attempt(() -> inside_show(inside), "a view of what was freed")
    end
end

scenario("capturing") do
    queue = queue_make(1)
    scope() do
        tape_begin(queue, 0)
        scope(() -> jar_make(1)); scope(() -> queue_run(queue, jar_make(2)))
        tape = tape_end(queue, 0); collect_all(); say("the tape is still here"); used(tape)
    end
    scope() do
        tape = tape_make(1); tape_begin_into(queue, tape)
        scope(() -> queue_run(queue, jar_make(3)))
        scope(() -> tape_end(queue, 0)); say("the tape is still here"); used(tape)
    end
    attempt(() -> tape_begin(queue, 1), "a failed beginning"); scope(() -> jar_make(4))
    tape_begin(queue, 0); scope(() -> queue_run(queue, jar_make(5)))
    scope(() -> try tape_end(queue, 1) catch e e::LabError end)
    tape_begin(queue, 0); scope(() -> jar_make(6)); scope(() -> queue_drop(queue))
end

scenario("counting") do
    scope() do
        hall_retain(1); hall_retain(1); hall_visit(1, 0)
        first, second = chair_make(1), chair_make(2)
        hall_release(1); chair_drop(first)
        hall_release(1); attempt(() -> chair_drop(second), "after the last release")
    end
    scope(() -> (hall_visit(2, 1); chair = chair_make(3); hall_retain(2); hall_release(2); used(chair)))
    scope() do
        stays = chair_make(4); hall_visit(3, 1); goes = chair_make(5)
        hall_reset(3); attempt(() -> chair_drop(goes), "after a reset")
        goes = chair_make(6)
        wing_close(13); attempt(() -> chair_drop(goes), "after its wing"); used(stays)
    end
    scope() do
        power_on(); power_on()
        first, second = fan_make(1), fan_make(2)
        power_off(); fan_drop(first)
        power_off(); attempt(() -> fan_drop(second), "with the power off")
    end
end

scenario("callbacks") do
    each_row(sum)
    attempt(() -> each_row(cells -> (say("visited"); oops())), "an error inside")
    with_two_pointers(other -> say("found its closure"))
    total = Ref(0)
    for round in 1:20
        call(() -> later(() -> total[] += round)); GC.gc(false); run_later()
    end
    number("twenty single uses", total[])
    for round in 1:20
        try subscribe(() -> round, 1) catch e e::LabError end
    end
    attempt(() -> subscribe(() -> 0, 0), "after twenty failures")
    scope(() -> set_listener(event -> event < 0 ? oops() : 2event))
    fire(4)
    attempt(() -> fire(-1), "an error in a later call")
    fire(5)
    set_listener(nothing); fire(6)
    attempt(() -> jar_ask(oops, 0), "an error, and a handle")
    scope(() -> jar_show(jar_ask(() -> 0, 0)))
    attempt(() -> jar_ask(oops, 1), "an error, and a failure")
    attempt(() -> end_with(0), "afterwards")
end

scenario("moving") do
    jar = jar_make(1)
    scope() do
        stock, twig = twig_make(jar, 1), twig_make(jar, 2); twig_graft(stock, twig)
        close(twig); twig_show(twig)
        attempt(() -> twig_drop(twig), "freeing what was taken")
        attempt(() -> twig_graft(stock, twig), "giving it away again")
        twig_grow(twig, 0, 1)
        attempt(() -> twig_drop(twig_first(twig)), "freeing what is borrowed")
        close(stock); attempt(() -> twig_show(twig), "after its taker")
    end
    scope(() -> (twig = twig_make(jar, 4); call(() -> twig_graft(twig_make(jar, 3), twig)); collect_all(); twig_show(twig)))
    scope() do
        other, stock = jar_make(2), twig_make(jar, 5); twig_graft(stock, twig_make(other, 6))
        jar_drop(other); twig_show(twig_first(stock)); close(stock)
    end
    scope() do
        stock, twig = twig_make(jar, 7), twig_make(jar, 8); twig_graft(stock, twig)
        cut = twig_cut(stock); close(stock); twig_show(twig)
        close(cut); attempt(() -> twig_show(twig), "a name that was taken")
    end
    scope() do
        stock = twig_make(jar, 9); twig_grow(stock, 12, 1); twig_grow(stock, 10, 1)
        first = twig_first(stock); twig_grow(first, 11, 1); inner = twig_first(first)
        cut = twig_cut(stock); twig_show(first); close(cut)
        attempt(() -> twig_show(first), "a name that was borrowed")
        attempt(() -> twig_show(inner), "one that was got from it")
        scope(() -> (next = twig_first(stock); scope(() -> twig_cut(stock)); twig_show(next))); used(stock)
    end
    scope() do
        stock, twig = twig_make(jar, 13), twig_make(jar, 14); twig_graft(stock, twig)
        foreach(_ -> twig_graft(stock, twig_cut(stock)), 1:5000)
        twig_show(twig); close(stock)
    end
    scope() do
        stock = twig_make(jar, 0); twig_grow(stock, 0, 100_000)
        last, count = twig_first(stock), 1
        while (twig = twig_next(last)) !== nothing
            last, count = twig, count + 1
        end
        number("siblings", count)
        close(twig_cut(stock)); attempt(() -> twig_show(last), "after a long walk")
    end
    close(jar)
end

scenario("closing") do
    scope() do
        shelf, kept, other = shelf_make(1), jar_make(1), jar_make(2); shelf_put(shelf, kept)
        attempt(() -> jar_smash(kept), "smashing what is kept")
        close(kept); attempt(() -> jar_show(kept), "once it is closed"); shelf_show(shelf)
        shelf_put(shelf, other); say("replaced")
        jar_drop(other); close(shelf)
    end
    scope() do
        queue, shelf, queued, other = queue_make(1), shelf_make(2), jar_make(3), jar_make(4)
        queue_add(queue, queued); close(queued); queue_finish(queue)
        shelf_put(shelf, other); jar_drop_all([other])
        close(queue); close(shelf)
    end
    scope() do
        parent = jar_make(5); twig, other = twig_make(parent, 1), twig_make(parent, 2)
        twig_climb(twig, () -> (close(twig); close(other); attempt(() -> twig_show(twig), "inside")))
        twig_climb(twig_make(parent, 3), () -> (attempt(() -> jar_smash(parent), "smashing its parent"); jar_drop(parent)))
    end
    jar = jar_make(6)
    scope(() -> (twig = twig_make(jar, 4); twig_watch(twig, () -> close(twig)); twig_shake(2, twig)))
    scope(() -> (twig = twig_make(jar, 5); twig_watch(twig, oops); attempt(() -> close(twig), "an error while closing")))
    scope(() -> twig_watch(twig_make(jar, 6), () -> (yield(); say("heard"); oops())))
    attempt(() -> end_with(0), "afterwards")
    close(jar)
end

scenario("sizes") do
    scope() do
        sheet = sheet_make(2, 3)
        grid_clear(sheet, BY_ROWS, 2, 3, 3); grid_clear(sheet, BY_COLUMNS, 2, 2, 4); grid_clear(sheet, BY_ROWS, 0, 1, 9)
        attempt(() -> grid_clear(sheet, BY_ROWS, 2, 3, 4), "one element too many")
        attempt(() -> grid_clear(sheet, BY_COLUMNS, 1, 3, 3), "too many by columns")
        cube_clear(sheet, 1)
        attempt(() -> cube_clear(sheet, 2^52), "a size that would wrap")
        volume_clear(sheet, 2:3)
        attempt(() -> volume_clear(sheet, [7]), "too small for its extents")
        attempt(() -> grid_clear(sheet + 4, BY_ROWS, 1, 6, 6), "too small from an offset")
        grid_clear(sheet + 4, BY_ROWS, 1, 5, 5)
        border_clear(sheet, (which = 1, widths = (9, 6), after = 1))
        attempt(() -> border_clear(sheet, (which = 2, widths = (1, 1), after = 1)), "an index beyond its array")
        fresh = sheet_make(1, 1); attempt(() -> cube_clear(fresh, 2), "a new block"); close(fresh)
        frame = frame_make(); frame_paint(frame, sheet)
        frame_set(frame, 6, KIND_FLOAT); frame_paint(frame, sheet)
        frame_set(frame, 6, KIND_DOUBLE)
        attempt(() -> frame_paint(frame, sheet), "too small for what the frame was given")
        frame_reset(frame); frame_paint(frame, sheet)
        frame_set(frame, 6, KIND_DOUBLE); close(frame)
        frame_paint(frame_make(), sheet)
    end
    grid_read(Cint[1:5;], 3, -2)
    attempt(() -> grid_read(Cint[1:4;], 3, -2), "too short on the host")
    numbers("between", count_between(3, 5)); numbers("between", count_between(3, 2))
    attempt(() -> count_between(3, 1), "a length below zero")
    show_window((width = 1, height = 2), 8:9)
    attempt(() -> show_window((width = 2, height = 2), 8:9), "not the window's size")
    numbers("pairs", fill_pairs(5))
    numbers("square", lend_square(2))
    each_square((squares, side) -> numbers("squares", squares))
    numbers("grown", list_growing())
    number("reason", fail_because(0))
    number("reason of a failure", try fail_because(1) catch e e.outputs.reason end)
end

scenario("typing") do
    scope() do
        scale_as(KIND_FLOAT, 2); scale_as(KIND_DOUBLE, 2.5); scale_as(KIND_SHORT, -3)
        attempt(() -> scale_as(KIND_SHORT, 1.5), "no short")
        attempt(() -> scale_as(KIND_OTHER, 1), "a code with no type")
        @assert (try scale_blindly(1.5) catch e e end) isa ArgumentError
        scale_blindly(Ref(1.5f0))
        sheet = sheet_make(1, 4)
        clear_as(sheet, KIND_DOUBLE, 2); clear_as(sheet, KIND_FLOAT, 4)
        attempt(() -> clear_as(sheet, KIND_DOUBLE, 3), "too few doubles")
        frame = frame_make(); frame_amplify(frame, 2)
        attempt(() -> frame_amplify(frame, sheet), "device memory in host mode")
        frame_set_mode(frame, 1); frame_amplify(frame, sheet)
        attempt(() -> frame_amplify(frame, 2), "a number in device mode"); used(sheet)
    end
end

scenario("matching") do
    matched(11)
    show_fields((first_field = 1,))
    from_more()
end

scenario(() -> numbers("renamed", [get_pcie_link(), new_name(), chosen_name(), dial_Value[]]), "naming")

scenario("science") do
    number("two closures", curve_at(curve(height = x -> x * x, slope = x -> 4), 3))
    number("one closure", curve_at((height = x -> x + 1,), 3))
    attempt(() -> curve_at(curve(height = oops), 1), "an error in a field")
    scope() do
        solver = solver_make(curve(height = x -> x * x)); collect_all()
        number("kept with its record", solver_step(solver::solver_t_handle, 5)); used(solver)
    end
    opens(_) = say("the job opens")
    job_plan(opens, _ -> say("the job shuts")); collect_all(); job_run()
    job_plan(opens, oops); attempt(job_run, "an error that C is told of")
    number("from a table", toolbox_fill().add(2, 3))
    numbers("from a result", collect(find_halver(1)(7)))
    numbers("computed", [lab_epoch(), lab_awake(), lab_next_epoch()])
    numbers("variables", [lab_per_thread_Value[], lab_primes_Value[3]])
    box, bag = box_open(), bag_open()
    ticket_show(box, 4); ticket_show(box, 1; scale = 2, spare = box)
    attempt(() -> box_close(bag), "another kind")
    close(box); close(bag)
    numbers("wide", [wide_length(LAB_GREETING), wide_length(wide_name()), wide_length(wide_fill(8))])
    grid_show([1 2 3; 4 5 6])
    numbers("corner", vec(permutedims(Matrix(grid_corner()))))
    numbers("squares", squared.([1, 2, 3]))
    tent = tent_make(); camp_enter(2); close(tent)
end

scenario("indexing") do
    row_show(1)
    attempt(() -> row_show(0), "below the first")
    attempt(() -> row_show(typemin(Cint)), "far below")
    numbers("found", row_find.([0, -1, 2^31 - 2]))
    attempt(() -> row_find(2^31 - 1), "past the last")
    number("next", row_next(3))
    say_text("label", row_label(2))
    seated = seat_take(65534)
    number("seated", seated.row); close(seated[1])
    attempt(() -> seat_take(65535), "no such row")
end

scenario("sharing") do
    heard(code, label) = say(try code() catch e "$label: $((e::Annex.AnnexError).code), $(e.message)" end)
    number("started once", Annex.ANNEX_LEVEL())
    heard(() -> Annex.annex_root(-1), "from a handler")
    heard(() -> Annex.annex_find(-2), "from a stack")
    number("afterwards", Annex.annex_root(4))
    scope() do
        jar = jar_make(1)
        number("weighed", Annex.annex_weigh(jar))
        number("retired", Annex.ANNEX_RETIRED); used(jar)
    end
    scope(() -> (bulb = Annex.annex_bulb(1); room_enter(4); used(bulb)))
    scope() do
        bulb = Annex.annex_bulb(2); room_reset()
        attempt(() -> Annex.annex_bulb_drop(bulb), "after the other package's reset")
    end
    scope() do
        queue = queue_make(1)
        scope(() -> Annex.annex_add(queue, jar_make(2))); scope(() -> queue_finish(queue))
        scope() do
            tape_begin(queue, 0); scope(() -> Annex.annex_run(jar_make(3)))
            tape = tape_end(queue, 0); collect_all(); say("the tape is still here"); used(tape)
        end
        used(queue)
    end
end

scenario("packaging") do
    number("defined", LAB_DEFINED)
    say_text("library", library_name())
    say_text("by a number", chosen_by_number())
    say_text("by a text", chosen_by_text())
    say_text("by its parts", chosen_by_parts())
    say_text("with nothing stated", chosen_by_guess())
    say(try never_chosen() catch e String(match(r"needs version [^.]*", (e::Lab.LibraryError).message).match) end)
end

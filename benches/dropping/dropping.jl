using Heap
function main(count, bytes)
    for round in 1:count
        slab_part(slab_new(bytes))
        round == count ÷ 4 && print_peak()
    end
    print_peak()
end
main(parse.(Int, ARGS)...)

# Draw into a surface and read the pixels back, and watch events. It needs no screen.
#
#     bindgen-multi --target julia --spec sdl2
#     julia --project=out/sdl2/julia examples/sdl2/draw.jl

using SDL2

SDL_SetHint(SDL_HINT_VIDEODRIVER, "dummy")
SDL_Init(SDL_INIT_VIDEO)

# The renderer keeps its surface.
renderer = SDL_CreateSoftwareRenderer(SDL_CreateRGBSurfaceWithFormat(0, 4, 3, 32, SDL_PIXELFORMAT_RGBA32))
GC.gc()
SDL_SetRenderDrawColor(renderer, 200, 100, 50, 255)
SDL_RenderFillRect(renderer, (x = 1, y = 1, w = 2, h = 1))
pixels = zeros(UInt8, 4, 4, 3)
SDL_RenderReadPixels(renderer, (w = 4, h = 3), SDL_PIXELFORMAT_RGBA32, pixels, 4 * 4)
@assert permutedims(pixels[1, :, :]) == [0 0 0 0; 0 200 200 0; 0 0 0 0]

seen = Int[]
watch(event) = (push!(seen, unsafe_load(event).user.code); 0)
push(code) = SDL_PushEvent((user = (type = SDL_USEREVENT, code),))
SDL_AddEventWatch(watch)
push(7)
SDL_DelEventWatch(watch)
push(8)
println("the watch saw ", join(seen, ", "))

SDL_Quit()

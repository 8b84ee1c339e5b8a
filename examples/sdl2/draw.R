# Draws into a surface and reads the pixels back, and watches events. It needs no screen.
#   bindgen-multi --target r --spec sdl2 && R CMD INSTALL out/sdl2/r && Rscript examples/sdl2/draw.R
library(sdl2)

invisible(SDL_SetHint(SDL_HINT_VIDEODRIVER, "dummy"))
SDL_Init(SDL_INIT_VIDEO)

# The renderer keeps its surface.
renderer <- SDL_CreateSoftwareRenderer(SDL_CreateRGBSurfaceWithFormat(0, 4, 3, 32, SDL_PIXELFORMAT_RGBA32))
invisible(gc())
SDL_SetRenderDrawColor(renderer, 200, 100, 50, 255)
SDL_RenderFillRect(renderer, list(x = 1, y = 1, w = 2, h = 1))
pixels <- sdl2_buffer("uint8_t", length = 4 * 4 * 3)
SDL_RenderReadPixels(renderer, list(w = 4, h = 3), SDL_PIXELFORMAT_RGBA32, pixels, 4 * 4)
red <- matrix(as.integer(pixels[])[c(TRUE, FALSE, FALSE, FALSE)], 3, byrow = TRUE)
stopifnot(red == rbind(0, c(0, 200, 200, 0), 0))

seen <- c()
watch <- function(event) {
  seen <<- c(seen, event$user$code)
  0
}
push <- function(code) invisible(SDL_PushEvent(list(user = list(type = SDL_USEREVENT, code = code))))
SDL_AddEventWatch(watch)
push(7)
SDL_DelEventWatch(watch)
push(8)
writeLines(paste("the watch saw", paste(seen, collapse = ", ")))

SDL_Quit()

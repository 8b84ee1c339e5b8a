# SDL 2: windows, surfaces, rendering, events, timers, streams and audio.
format: 1
name: sdl2
description: Simple DirectMedia Layer 2
headers: [SDL.h]
pkg_config: sdl2
defines: [SDL_MAIN_HANDLED, SDL_DISABLE_IMMINTRIN_H]
library:
  name: SDL2
  linux: [libSDL2-2.0.so.0]
  windows: [SDL2.dll]
  abi: 0

names:
  - {for: ada, strip: SDL_, kind: [function, constant, enumerator], words: [RGB, RGBA, RW, BMP, YUV, GL, WAV]}

# SDL's state is not thread-safe, and SDL_Quit destroys every window.
lock: true
contexts:
  video: {ended_by: [SDL_Quit, SDL_VideoQuit]}

errors:
  status:
    type: int
    functions:
      - 'SDL_(Init.*|(Video|Audio)Init|Set.*|Update.*|Lock.*|Query.*|Flash.*|GL_.*|Save.*|Create.*|Capture.*|Warp.*|ShowCursor)'
      - 'SDL_(Render.*|Fill.*|(Upp|Low)erBlit.*|SoftStretch.*|Convert.*|Premultiply.*|Get.*|Push.*|Peep.*|RWclose)'
      - 'SDL_(OpenAudio|QueueAudio|BuildAudioCVT|AudioStream.*)'
    exempt: ['SDL_GL_GetSwapInterval', 'SDL_GetNumAudioDevices']
    failure: negative
    message: SDL_GetError
  creation:
    functions:
      - 'SDL_(Create(Window(From)?|RGBSurface.*|(Software)?Renderer|Texture.*|.*Cursor)|(Duplicate|Convert)Surface.*|GetWindowSurface)'
      - 'SDL_(Alloc(Format|Palette)|LoadBMP_RW|RWFrom(File|(Const)?Mem)|NewAudioStream|GL_CreateContext)'
    failure: 'NULL'
    message: SDL_GetError

handles:
  SDL_Window: {free: SDL_DestroyWindow, context: video}
  SDL_Renderer: {free: SDL_DestroyRenderer, parent: [SDL_Window, SDL_Surface], context: video}
  SDL_Texture: {free: SDL_DestroyTexture, parent: SDL_Renderer, context: video}
  SDL_GLContext: {free: SDL_GL_DeleteContext, parent: SDL_Window, context: video}
  SDL_Cursor: {free: SDL_FreeCursor, context: video}
  SDL_Surface: {free: SDL_FreeSurface}
  SDL_Palette: {free: SDL_FreePalette}
  SDL_PixelFormat: {free: SDL_FreeFormat}
  SDL_RWops: {free: SDL_RWclose}
  SDL_AudioStream: {free: SDL_FreeAudioStream}

rules:
  # The C library's functions under other names, threads and locks, and devices that this spec says nothing about.
  - match:
      kind: function
      header: '.*SDL_(stdinc|assert|atomic|mutex|thread|loadso|system|main|metal|hidapi|haptic|sensor|joystick|gamecontroller|gesture|shape|guid|locale|messagebox)\.h'
    set: {skip: the spec does not cover it}
  - {match: {function: 'SDL_(AllocRW|FreeRW|RWFromFP|LoadWAV_RW|FreeWAV|CreateWindowAndRenderer)'}, set: {skip: the spec does not cover it}}

  - {match: {kind: [function, parameter], type: SDL_bool}, set: {as: bool}}
  # These give 0 or a failure.
  - match: {returns: int, function: 'SDL_(Init.*|(Video|Audio)Init|Set.*|Update.*|Lock.*|Query.*|Render.*|Fill.*|.*Blit.*|SoftStretch.*|ConvertPixels|Save.*|RWclose)'}
    set: {result: hidden}
  - {match: {function: 'SDL_(Poll|Wait)Event.*'}, set: {as: bool}}
  - {match: {function: 'SDL_(WaitEvent.*|Delay|RenderPresent)'}, set: {blocking: true}}

  # Outputs
  - match: {function: 'SDL_(.*Get.*|Query.*|.*ToMasks|Render.*To.*|GL_BindTexture|(Poll|Wait)Event.*|Union.*|Intersect.*|Enclose.*)', const: false, points_at: [byte, number, enum, record], not: {pointee: 'char|SDL_(Window|Renderer|Texture|Surface|PixelFormat)'}}
    set: {direction: out, shape: value}
  - {match: {function: 'SDL_Get.*(Mode|Bounds|DPI|Size|Opacity|Key|Mod|Info|Spec|Attribute)', returns: int}, set: {result: hidden}}
  - {match: {function: 'SDL_IntersectF?RectAndLine', parameter: '[XY][12]'}, set: {direction: inout}}
  - {match: {const: true, pointee: 'SDL_(F?Rect|F?Point|DisplayMode|AudioSpec)'}, set: {shape: value}}
  - {match: {const: true, pointee: 'SDL_F?(Rect|Point)', parameter: '(src|dst)?rect|clip|center', not: {function: 'SDL_(Intersect.*|GetRect.*)'}}, set: {nullable: true}}
  - {match: {function: 'SDL_UpperBlit.*', parameter: dstrect}, set: {at_least: 1}}
  - {match: {function: 'SDL_LowerBlit.*', pointee: SDL_Rect}, set: {direction: inout}}
  - {match: {function: SDL_PushEvent, parameter: event}, set: {direction: in, shape: value}}
  - {match: {function: 'SDL_Get(ClipboardText|PrimarySelectionText|(Base|Pref)Path)'}, set: {free: SDL_free}}
  - {match: {function: SDL_GetErrorMsg, parameter: errstr}, set: {at_least: maxlen}}

  # Arrays
  - {match: {parameter: 'rects|points|vertices|indices', next: 'count|num.*', not: {points_at: void}}, unset: all, set: {length: $next}}
  - {match: {function: SDL_RenderGeometry, parameter: 'indices|texture'}, set: {nullable: true}}
  - {match: {function: SDL_SetPaletteColors, parameter: colors}, set: {length: ncolors}}
  - {match: {function: '.*GammaRamp', pointee: Uint16}, unset: shape, set: {length: 256}}
  - {match: {function: SDL_CalculateGammaRamp, parameter: ramp}, set: {direction: out}}
  - {match: {function: SDL_GetKeyboardState, parameter: numkeys}, set: {direction: out}}
  - {match: {function: SDL_GetKeyboardState}, set: {length: numkeys}}
  - {match: {function: SDL_PeepEvents, parameter: events}, set: {at_least: numevents}}
  - {match: {function: 'SDL_(ConvertPixels|PremultiplyAlpha)', parameter: '(src|dst)'}, set: {at_least: 'height * ${1}_pitch', nullable: false}}
  - {match: {function: 'SDL_(RenderReadPixels|UpdateTexture)', parameter: rect}, set: {nullable: false}}
  - {match: {function: 'SDL_(RenderReadPixels|UpdateTexture)', parameter: pixels}, set: {at_least: rect->h * pitch, nullable: false}}
  - {match: {function: 'SDL_RW(read|write)', parameter: ptr, sibling: '(max)?num'}, set: {at_least: size * $sibling, nullable: false}}
  - {match: {function: 'SDL_(AudioStream(Put|Get)|(Deq|Q)ueueAudio|MixAudio.*)', points_at: [void, byte]}, unset: all, set: {at_least: len, nullable: false}}
  - {match: {function: SDL_CreateCursor, parameter: 'data|mask'}, set: {at_least: w / 8 * h}}
  - {match: {function: 'SDL_LoadFile.*', parameter: datasize}, set: {direction: out}}
  - {match: {function: 'SDL_LoadFile.*'}, set: {length: datasize, free: SDL_free, nullable: true}}

  # Who owns what. A stream is always left open, for its owner to close.
  - {match: {parameter: 'free(src|dst)'}, set: {value: 0}}
  - {match: {function: 'SDL_.*Get.*', returns: 'SDL_(Window|Renderer|Texture|Cursor|Surface) \*|SDL_GLContext'}, set: {ownership: borrowed}}
  - {match: {function: 'SDL_.*Get.*', returns: 'SDL_(Window|Renderer|Texture|Cursor) \*|SDL_GLContext'}, set: {nullable: true}}
  - {match: {function: SDL_GetWindowSurface}, set: {parent: window}}
  - {match: {function: 'SDL_CreateRGBSurface.*From', parameter: pixels}, set: {at_least: height * pitch, kept_by: return}}
  - {match: {function: 'SDL_RWFrom(Const)?Mem', parameter: mem}, set: {at_least: size, kept_by: return}}
  - {match: {function: SDL_SetRenderTarget, parameter: texture}, set: {nullable: true, kept_by: renderer, replaces: true, free_while_kept: true}}
  - {match: {function: SDL_SetCursor, parameter: cursor}, set: {nullable: true, kept_by: package, replaces: true, free_while_kept: true}}

  # Callbacks. To remove one, pass the same function again.
  - {match: {function: 'SDL_(AddEventWatch|SetEventFilter|AddHintCallback|AddTimer|SetWindowHitTest)', points_at: function, next: {}}, set: {user_data: $next}}
  - {match: {function: 'SDL_(DelEventWatch|DelHintCallback|FilterEvents)', points_at: function}, set: {user_data: userdata, scope: call}}
  - {match: {function: 'SDL_(SetEventFilter|SetWindowHitTest)', points_at: function}, set: {nullable: true}}
  - {match: {function: 'SDL_(SetEventFilter|FilterEvents)', points_at: function}, set: {on_error: 1}}
  - {match: {record: SDL_AudioSpec, field: callback}, set: {user_data: userdata}}
  - {match: {function: 'SDL_OpenAudio.*', parameter: desired}, set: {direction: in, shape: value, kept_by: package, keep: both}}
  - {match: {function: 'SDL_OpenAudio.*', parameter: obtained}, set: {direction: out}}

targets:
  r: {package: sdl2}
  julia: {module: SDL2}
  ada: {root: SDL2}

# Zstandard: one-shot, streaming and dictionary compression.
format: 1
name: zstd
description: Zstandard compression
headers: [zstd.h, zstd_errors.h]
library:
  name: zstd
  abi: '{ZSTD_VERSION_MAJOR}'
  major_from: ZSTD_versionNumber() / 10000

names:
  - {for: ada, strip: ZSTD_, words: [CCtx, DCtx, CStream, DStream, CDict, DDict, ID]}

errors:
  status:
    type: size_t
    functions: 'ZSTD_.*'
    exempt: ['ZSTD_[CD]Stream(In|Out)Size', 'ZSTD_sizeof_.*']
    predicate: ZSTD_isError
    code: ZSTD_getErrorCode
    message: ZSTD_getErrorName
  content_size: {functions: ZSTD_getFrameContentSize, failure: ZSTD_CONTENTSIZE_ERROR}
  allocation: {functions: 'ZSTD_create.*', failure: 'NULL'}

# The stream types are other names for the contexts.
handles:
  ZSTD_CCtx: {free: [ZSTD_freeCCtx, ZSTD_freeCStream]}
  ZSTD_DCtx: {free: [ZSTD_freeDCtx, ZSTD_freeDStream]}
  ZSTD_CDict: {free: ZSTD_freeCDict}
  ZSTD_DDict: {free: ZSTD_freeDDict}

rules:
  - {match: {function: ZSTD_isError}, set: {as: bool}}
  - {match: {function: 'ZSTD_(free.*|[CD]Ctx_.*|initCStream)'}, set: {result: hidden}}

  - {match: {type: 'const void *', next: '.*Size'}, set: {length: $next}}
  - {match: {parameter: dst, next: dstCapacity}, set: {direction: out, length: dstCapacity, used: return}}
  - {match: {function: 'ZSTD_compress(2|CCtx|_using.*)?', parameter: dst}, set: {query: ZSTD_compressBound}}

  # A stream takes some of its input and fills some of its output, and says how much of each.
  - {match: {record: 'ZSTD_(in|out)Buffer', field: 'src|dst'}, set: {length: size, used: pos}}
  - {match: {type: 'ZSTD_inBuffer *'}, set: {shape: span, direction: in}}
  - {match: {type: 'ZSTD_outBuffer *'}, set: {shape: span, direction: out}}

  # A context refers to these, and does not copy them. Each takes the place of any other.
  - match: {function: 'ZSTD_[CD]Ctx_ref([CD]Dict|Prefix)', position: 2, previous: {}}
    set: {kept_by: $previous, kept_as: dictionary, replaces: true, nullable: true}

targets:
  r: {package: zstd}
  julia: {module: Zstd}
  ada: {root: Zstd}

# zlib's one-shot and checksum functions. The stream and gzip-file functions keep C's signatures.
format: 1
name: zlib
description: Compression with zlib
headers: [zlib.h]
library:
  name: z
  windows: [zlib1.dll, zlib.dll]
  abi: '{ZLIB_VER_MAJOR}'
  major_from: zlibVersion()

errors:
  zlib_status:
    functions: '(un)?compress2?'
    codes: 'Z_(OK|STREAM_END|NEED_DICT|ERRNO|.*_ERROR)'
    success: Z_OK
    message: zError

# zlib is not told how large a buffer for the dictionary is. Given none, it says how much it would write.
forms:
  deflateDictionaryLength: {function: deflateGetDictionary, parameters: {}}
  inflateDictionaryLength: {function: inflateGetDictionary, parameters: {}}

rules:
  - match: {function: '(un)?compress2?', parameter: dest}
    set: {direction: out, length: destLen}
  - match: {function: '(un)?compress2?', parameter: source}
    set: {length: sourceLen}
  - match: {function: 'compress2?', parameter: dest}
    set: {query: compressBound}
  - match: {function: '(adler|crc)32(_z)?', parameter: buf}
    set: {length: len, nullable: true}

  # How much memory the other functions touch. A stream and a header are one record each, and only zlib can make a gzFile.
  - {match: {type: 'z_streamp|gz_headerp'}, set: {at_least: 1}}
  - {match: {type: gzFile}, set: {at_least: 0}}
  - {match: {parameter: 'pending|bits|errnum|dictLength', pointer: true}, set: {at_least: 1}}
  - {match: {function: '(de|in)flateSetDictionary', parameter: dictionary}, set: {at_least: dictLength}}
  - {match: {function: '(de|in)flateGetDictionary', parameter: dictionary}, set: {at_least: '${1}flateDictionaryLength(strm)'}}
  - {match: {function: 'gz(read|write|gets)', parameter: buf}, set: {at_least: len}}
  - {match: {function: 'gzf(read|write)', parameter: buf}, set: {at_least: size * nitems}}
  - {match: {function: inflateBackInit_, parameter: window}, set: {at_least: 1 << windowBits}}
  - {match: {function: inflateBack, parameter: '(in|out)_desc'}, set: {at_least: 0}}

  # A stream goes on using these.
  - match: {function: 'deflateSetHeader|inflateGetHeader|inflateBackInit_', parameter: 'head|window'}
    set: {kept_by: package, keyed_by: strm, keep: both, replaces: true, until: [deflateEnd, inflateEnd, inflateBackEnd]}

  - {match: {function: '.*DictionaryLength'}, set: {result: hidden}}
  - {match: {function: '.*DictionaryLength', parameter: dictionary}, unset: all, set: {value: 'NULL'}}
  - {match: {function: '.*DictionaryLength', parameter: dictLength}, unset: all, set: {direction: out}}

# SQLite: connections, statements, blobs, backups and hooks.
format: 1
name: sqlite3
description: The SQLite database engine
headers: [sqlite3.h]
library:
  name: sqlite3
  # The file's name says nothing: after `.so.` some builds have 0.8.6, and others the release.
  major: '{SQLITE_VERSION_NUMBER / 1000000}'
  major_from: sqlite3_libversion_number() / 1000000

groups:
  statements: 'sqlite3_(prepare|step|reset|finalize|bind|column|clear_bindings|stmt|sql|expanded_sql|data_count).*'
  functions: 'sqlite3_(create_function|value|result|user_data|aggregate|context).*'
  blobs: 'sqlite3_(blob|backup)_.*'

names:
  - {for: ada, strip: [sqlite3_, SQLITE_]}
  - {for: ada, kind: type, rename: {sqlite3: database, sqlite3_stmt: statement}}
  - {for: ada, kind: parameter, rename: {'(?:pp|pz|[pzi])([A-Z].*)': $1}}

errors:
  status:
    type: int
    functions:
      - 'sqlite3_(open(_v2|16)?|close(_v2)?|exec|prepare(16)?(_v[23])?|step|reset|finalize|clear_bindings)'
      - 'sqlite3_bind_(blob|blob64|double|int|int64|null|pointer|text|text16|text64|value|zeroblob|zeroblob64)'
      - 'sqlite3_(blob_(open|reopen|close|read|write)|backup_(step|finish))'
      - 'sqlite3_(initialize|shutdown|busy_(timeout|handler)|extended_result_codes|set_authorizer|result_zeroblob64)'
      - 'sqlite3_create_(function(16|_v2)?|window_function|collation(16|_v2)?)'
      - 'sqlite3_(db_status|status64|db_cacheflush|wal_checkpoint(_v2)?|wal_autocheckpoint|table_column_metadata)'
    success: SQLITE_OK
    codes:
      - 'SQLITE_(ERROR|INTERNAL|PERM|ABORT|BUSY|LOCKED|NOMEM|READONLY|INTERRUPT|IOERR|CORRUPT|NOTFOUND|FULL)'
      - 'SQLITE_(CANTOPEN|PROTOCOL|EMPTY|SCHEMA|TOOBIG|CONSTRAINT|MISMATCH|MISUSE|NOLFS|AUTH|FORMAT|RANGE)'
      - 'SQLITE_(NOTADB|NOTICE|WARNING|ROW|DONE)'
      - 'SQLITE_(ERROR|BUSY|LOCKED|READONLY|IOERR|CORRUPT|CANTOPEN|CONSTRAINT)_.*'
    message: sqlite3_errstr
    detail: [sqlite3_errmsg, sqlite3_db_handle]
    out_of_memory: SQLITE_NOMEM
  backup_start: {functions: sqlite3_backup_init, failure: 'NULL', detail: sqlite3_errmsg}

handles:
  sqlite3: {free: [sqlite3_close, sqlite3_close_v2]}
  sqlite3_stmt: {free: sqlite3_finalize, parent: sqlite3}
  sqlite3_blob: {free: sqlite3_blob_close, parent: sqlite3}
  sqlite3_backup: {free: sqlite3_backup_finish, parent: sqlite3}
  sqlite3_context: {}
  sqlite3_value: {free: sqlite3_value_free}
  # It looks like a string, but SQLite reads the memory on both sides of it.
  sqlite3_filename: {free: sqlite3_free_filename, parent: sqlite3}

enums:
  sqlite3_open_flags: {macros: 'SQLITE_OPEN_.*', flags: true}
  sqlite3_datatype: {macros: 'SQLITE_(INTEGER|FLOAT|TEXT|BLOB|NULL)'}

rules:
  # Handles
  - match: {function: 'sqlite3_(open.*|prepare.*|blob_open)', pointee: 'sqlite3(_stmt|_blob)? \*'}
    set: {direction: out}
  - {match: {function: 'sqlite3_open.*', parameter: ppDb}, set: {even_on_failure: true}}
  - {match: {function: 'sqlite3_prepare.*', parameter: ppStmt}, set: {nullable: true}}
  - {match: {function: sqlite3_open_v2, parameter: flags}, set: {as: sqlite3_open_flags}}
  - match: {function: 'sqlite3_(db_handle|context_db_handle|next_stmt|column_value|db_filename)'}
    set: {ownership: borrowed}
  - {match: {function: sqlite3_column_value}, set: {parent: arg1}}
  - {match: {function: sqlite3_db_filename}, set: {nullable: true}}
  - {match: {function: sqlite3_close}, set: {refuses_with: SQLITE_BUSY}}
  - {match: {function: sqlite3_next_stmt, kind: [function, parameter], type: 'sqlite3_stmt *'}, set: {nullable: true}}
  - {match: {function: 'sqlite3_vtab_.*', pointee: 'sqlite3_value *'}, set: {shape: pointer}}
  - {match: {function: sqlite3_backup_init, parameter: pSource}, set: {kept_by: return}}
  - {match: {function: sqlite3_close_v2, position: 1}, set: {free_while_kept: true}}

  # Statements
  - {match: {function: sqlite3_step}, set: {answers: [SQLITE_ROW, SQLITE_DONE], blocking: true}}
  # It fails if a statement that has not run to its end cannot be committed. It also repeats the last step's failure.
  - {match: {function: sqlite3_finalize}, set: {result: hidden}}
  - {match: {function: sqlite3_backup_step}, set: {answers: [SQLITE_DONE, SQLITE_BUSY, SQLITE_LOCKED]}}
  - {match: {function: 'sqlite3_prepare(_v[23])?', parameter: zSql}, set: {length: nByte}}
  - {match: {function: 'sqlite3_prepare(_v[23])?', parameter: pzTail}, set: {value: 'NULL'}}
  - {match: {function: 'sqlite3_(expanded_sql|str_finish)'}, set: {free: sqlite3_free}}
  - {match: {function: 'sqlite3_(column|value|value_numeric)_type'}, set: {as: sqlite3_datatype}}
  - {match: {function: 'sqlite3_(complete|get_autocommit|stmt_(busy|readonly))'}, set: {as: bool}}

  # Text and blobs go in as copies, and come out as copies. The language's own null is SQL's NULL.
  - match: {function: 'sqlite3_(bind|result)_(text|blob|blob64)', const: true, next: {type: 'int|sqlite3_uint64'}}
    set: {length: $next, nullable: true}
  - {match: {function: 'sqlite3_(bind|result)_(text|blob|blob64)', position: -1}, set: {value: SQLITE_TRANSIENT}}
  - {match: {function: sqlite3_result_error, position: 2}, set: {length: arg3}}
  - {match: {function: 'sqlite3_(column|value)_(text|blob)'}, set: {query: 'sqlite3_${1}_bytes', nullable: true}}
  - {match: {function: 'sqlite3_(column|value)_text'}, set: {shape: string}}
  # An empty blob has no address either.
  - {match: {function: sqlite3_column_blob}, set: {null_when: 'sqlite3_column_type(arg1, iCol) == SQLITE_NULL'}}
  - {match: {function: sqlite3_value_blob}, set: {null_when: 'sqlite3_value_type(arg1) == SQLITE_NULL'}}
  - {match: {function: sqlite3_blob_read, position: 2, next: {}}, set: {direction: out, length: $next}}
  - {match: {function: sqlite3_blob_write, position: 2, next: {}}, set: {length: $next}}

  # Memory that stays the user's. A length below zero means that the text ends at a NUL.
  - {match: {function: 'sqlite3_(bind_text16|result_(error|text)16.*|prepare16.*)', type: 'const void *', next: {type: int}}, set: {at_least: $next}}
  - {match: {function: 'sqlite3_(bind|result)_text64', type: 'const char *', next: {}}, set: {at_least: $next}, optional: true}
  - {match: {function: sqlite3_randomness, parameter: P}, set: {at_least: N}}
  - {match: {function: sqlite3_deserialize, parameter: pData}, set: {at_least: 'max(szDb, szBuf)'}}
  - {match: {function: sqlite3_create_filename, parameter: azParam}, set: {at_least: 2 * nParam}}
  - match:
      function: 'sqlite3_(get_table|prepare16.*|serialize|status|keyword_name|load_extension|snapshot_get|vtab_.*)'
      points_at: [number, pointer, record]
      not: {parameter: ppStmt}
    set: {at_least: 1}
  - {match: {function: 'sqlite3_(bind|result)_pointer|sqlite3_set_auxdata', points_at: void}, set: {at_least: 0}}

  # Several results
  - match: {function: 'sqlite3_(db_status|status64|wal_checkpoint_v2|table_column_metadata)', parameter: 'p[A-Znz].*'}
    set: {direction: out}
  - {match: {function: sqlite3_table_column_metadata, pointee: int}, set: {as: bool}}

  # Callbacks
  - match: {function: sqlite3_exec, parameter: callback}
    set: {user_data: arg4, scope: call, on_error: 1, nullable: true}
  - {match: {function: sqlite3_exec, parameter: errmsg}, set: {value: 'NULL'}}
  - {match: {function: sqlite3_exec, callback: callback, position: [3, 4]}, set: {shape: string, length: arg2}}
  - {match: {function: sqlite3_exec, callback: callback, position: 3}, set: {name: values}}
  - {match: {function: sqlite3_exec, callback: callback, position: 4}, set: {name: columns}}
  - match: {function: 'sqlite3_(busy_handler|progress_handler|(commit|rollback|update)_hook)', position: -2, next: {}}
    set: {user_data: $next, kept_by: arg1, replaces: true, nullable: true}
  - {match: {function: 'sqlite3_(progress_handler|commit_hook)', position: -2}, set: {on_error: 1}}
  - {match: {function: 'sqlite3_(commit|rollback|update)_hook'}, set: {result: hidden}}
  - {match: {function: sqlite3_set_authorizer, parameter: xAuth}, set: {user_data: pUserData, kept_by: arg1, replaces: true, nullable: true, on_error: SQLITE_DENY}}

  # Functions, aggregates and collations. An error in one fails the statement.
  - match: {function: 'sqlite3_create_(function.*|window_function)', parameter: 'x(Func|Step|Final|Value|Inverse)'}
    set: {user_data: pApp, kept_by: db, nullable: true, on_error: 'sqlite3_result_error_code(arg1, SQLITE_ERROR)'}
  - {match: {callback: 'x(Func|Step|Final|Value|Inverse)', position: 1}, set: {user_data: sqlite3_user_data, name: context}}
  - {match: {callback: 'x(Func|Step|Inverse)', position: 3}, set: {length: arg2, name: values}}
  - {match: {function: 'sqlite3_create_collation.*', parameter: xCompare}, set: {user_data: pArg, kept_by: arg1, nullable: true}}
  - {match: {function: 'sqlite3_create_collation.*', callback: xCompare, position: 1}, set: {user_data: true}}
  - {match: {function: 'sqlite3_create_collation.*', callback: xCompare, position: 3}, set: {shape: string, length: arg2, name: left}}
  - {match: {function: 'sqlite3_create_collation.*', callback: xCompare, position: 5}, set: {shape: string, length: arg4, name: right}}
  - {match: {function: 'sqlite3_create_(function_v2|window_function|collation_v2)', parameter: xDestroy}, set: {value: 'NULL'}}
  - {match: {function: 'sqlite3_create_(function.*|window_function|collation.*)', parameter: eTextRep}, set: {default: SQLITE_UTF8}}

  # Names for the parameters to which the header gives none
  - {match: {parameter: arg1, type: 'sqlite3 *'}, set: {name: db}}
  - {match: {parameter: arg1, type: 'sqlite3_stmt *'}, set: {name: stmt}}
  - {match: {function: 'sqlite3_(value|blob|str|mutex|vfs|snapshot)_.*', parameter: arg1, pointer: true, not: {pointee: sqlite3}}, set: {name: $1}}
  - {match: {parameter: arg1, pointee: sqlite3_context}, set: {name: context}}
  - {match: {parameter: arg1, pointee: sqlite3_index_info}, set: {name: info}}
  - {match: {parameter: arg1, type: sqlite3_filename}, set: {name: filename}}
  - {match: {function: 'sqlite3_(bind|column)_.*', parameter: arg2}, set: {name: index}}
  - {match: {function: 'sqlite3_bind_.*', parameter: arg3}, set: {name: value}}
  - {match: {function: 'sqlite3_result_.*', parameter: arg2}, set: {name: value}}
  - {match: {function: 'sqlite3_(busy_handler|progress_handler|.*_hook)', parameter: 'arg.', points_at: function}, set: {name: callback}}
  - {match: {function: sqlite3_progress_handler, parameter: arg2}, set: {name: instructions}}
  - {match: {function: sqlite3_blob_reopen, parameter: arg2}, set: {name: row}}
  - {match: {function: 'sqlite3_(re|m)alloc.*', parameter: 'arg.', pointer: false}, set: {name: size}}

targets:
  r: {package: sqlite3}
  julia: {module: SQLite3}
  ada: {root: SQLite}

# Fill a database through a prepared statement, and query it with a callback.
#
#     bindgen-multi --target julia --spec sqlite3
#     julia --project=out/sqlite3/julia examples/sqlite3/query.jl

using SQLite3

sqlite3_open(":memory:") do db
    sqlite3_exec(db, "CREATE TABLE tanks (name TEXT, litres REAL)")
    sqlite3_prepare_v2(db, "INSERT INTO tanks VALUES (?, ?)") do insert
        for (name, litres) in ["oil" => 12.5, "milk" => 3, "water" => 40]
            sqlite3_bind_text(insert, 1, name)
            sqlite3_bind_double(insert, 2, litres)
            sqlite3_step(insert)
            sqlite3_reset(insert)
        end
    end

    sqlite3_exec(db, "SELECT * FROM tanks WHERE litres > 10 ORDER BY name") do values, columns
        println(join(columns .* " = " .* values, ", "))
        return 0
    end

    try
        sqlite3_exec(db, "SELECT * FROM barrels")
    catch e
        e isa SQLite3Error && e.code == SQLITE_ERROR || rethrow()
        println(e.message)
    end
end

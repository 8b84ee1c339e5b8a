# Fills a database through a prepared statement, and reads it back through a callback.
#   bindgen-multi --target r --spec sqlite3 && R CMD INSTALL out/sqlite3/r && Rscript examples/sqlite3/query.R
library(sqlite3)

moons <- c(Earth = 1, Mars = 2, Neptune = 16)

db <- sqlite3_open_v2(":memory:", c("READWRITE", "CREATE"), NULL)
sqlite3_exec(db, "create table planets (name text, moons integer)")

insert <- sqlite3_prepare_v2(db, "insert into planets values (?, ?)")
for (planet in names(moons)) {
  sqlite3_bind_text(insert, 1, planet)
  sqlite3_bind_int(insert, 2, moons[[planet]])
  stopifnot(sqlite3_step(insert) == SQLITE_DONE)
  sqlite3_reset(insert)
}

rows <- list()
sqlite3_exec(db, "select name, moons from planets where moons > 1 order by name", function(values, columns) {
  rows[[length(rows) + 1L]] <<- setNames(values, columns)
  0
})
print(do.call(rbind, rows))
stopifnot(identical(rows, list(c(name = "Mars", moons = "2"), c(name = "Neptune", moons = "16"))))

complaint <- tryCatch(sqlite3_exec(db, "select * from comets"), SQLITE_ERROR = conditionMessage)
writeLines(complaint)
stopifnot(grepl("no such table: comets", complaint))

# This finalizes the statement first.
close(db)

# Writes the files beside it: run it in this folder, in a UTF-8 locale.
plots <- data.frame(
  zone = factor(c("Cañas", NA, "low"), c("low", "Cañas"), ordered = TRUE),
  count = c(1L, NA, 3L),
  day = as.Date(c("2020-01-02", "2020-01-03", NA)),
  wet = c(TRUE, NA, FALSE),
  note = c("NA", NA, "é"),
  wait = as.difftime(1:3, units = "mins"),
  row.names = c("a", "b", "c")
)
plots$pain <- structure(c(1, 9, 98), label = "Pain at rest", labels = c(Mild = 1, Severe = 2),
                        na_values = 9, na_range = c(90, 99),
                        class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double"))
plots$spectrum <- matrix(1:6, 3)
plots$x <- 1:3
other <- data.frame(y = 1:4)
double <- function(x) 2 * x
saveRDS(plots, "plots.rds")
save(plots, double, other, file = "workspace.RData")
visits <- data.frame(when = as.POSIXct(c("2024-06-01", "2024-06-02"), tz = "Europe/Madrid"), x = 1:2,
                     row.names = c("1037", "1074"))
saveRDS(visits, "visits.rds")

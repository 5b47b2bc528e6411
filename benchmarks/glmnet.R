# Reads a problem from the file that it is given, and writes back seconds, peak megabytes and the path.
suppressMessages(library(glmnet))
exchange <- commandArgs(TRUE)
input <- file(exchange, "rb")
read <- function(count) readBin(input, "double", count)
about <- read(7); is_logistic <- about[6] == 1; n <- about[1]; p <- about[2]; l1_ratio <- about[4]; cores <- about[5]
entries <- about[7]
x <- if (entries == 0) matrix(read(n * p), n) else new("dgCMatrix", Dim = as.integer(c(n, p)),
  p = as.integer(read(p + 1)), i = as.integer(read(entries)), x = read(entries))
y <- read(n); folds <- read(n); lambdas <- read(about[3])
close(input)

family <- if (is_logistic) "binomial" else "gaussian"
stretch <- if (is_logistic) 1 else l1_ratio + (1 - l1_ratio) * sqrt(mean((y - mean(y))^2))
alpha <- l1_ratio / stretch; lambdas <- lambdas * stretch
serial <- function() cv.glmnet(x, y, family = family, alpha = alpha, lambda = lambdas, foldid = folds, grouped = FALSE)$glmnet.fit
forked <- function() parallel::mclapply(c(0, unique(folds)), mc.cores = cores, function(k) {
  fit <- glmnet(x[folds != k, ], y[folds != k], family, alpha = alpha, lambda = lambdas)
  if (k == 0) fit else colSums((predict(fit, x[folds == k, , drop = FALSE]) - y[folds == k])^2)
})[[1]]
megabytes <- function(field) as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1e3

invisible(cv.glmnet(matrix(rnorm(200), 50), rnorm(50)))
cat("5", file = "/proc/self/clear_refs"); before <- megabytes("VmRSS")
times <- c()
while (sum(times) < 0.6) {
  start <- Sys.time()
  fit <- if (cores == 1) serial() else forked()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
peak <- if (cores == 1) megabytes("VmHWM") - before else NaN
writeBin(c(min(times), peak, as.matrix(coef(fit))), exchange)

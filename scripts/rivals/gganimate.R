# The benchmark's small figure in gganimate. Usage: Rscript scripts/rivals/gganimate.R OUTPUT.gif
library(gganimate)

points <- as.data.frame(scale(mtcars[c("wt", "mpg")]))
design <- cbind(1, points$wt)
beta <- c(0.637, 0.270)
recorded <- c(0:9, seq(10, 90, 10), seq(100, 1000, 50))
lines <- NULL
for (t in 0:1000) {
  if (t %in% recorded) lines <- rbind(lines, data.frame(t = t, b0 = beta[1], b1 = beta[2]))
  beta <- beta - 0.01 * 2 / nrow(design) * drop(crossprod(design, design %*% beta - points$mpg))
}

figure <- ggplot(points, aes(wt, mpg)) +
  geom_point(shape = 1) +
  geom_abline(aes(intercept = b0, slope = b1), lines, colour = "#CB181D") +
  labs(title = "Iteration: {closest_state}") +
  theme_bw() +
  transition_states(t, state_length = 0, wrap = FALSE)
renderer <- gifski_renderer(commandArgs(trailingOnly = TRUE)[1])
invisible(animate(figure, nframes = 100, fps = 10, width = 480, height = 480, renderer = renderer))

# Draws the main rows of `warpcheck-bench --tsv` as an SVG chart:
#
#   awk -v card="NVIDIA H200" -f benchmarks/chart.awk results.tsv > docs/performance.svg
#
# A bar is a speed, as a share of what the copy ceiling allows: floor_ms over the time taken.

BEGIN {
  FS = "\t"
  title["spmv"] = "Block SpMV"
  title["tridiagonal"] = "Tridiagonal"
  title["ilu0-factor"] = "Block ILU0 factor"
  title["ilu0-apply"] = "Block ILU0 apply"
  panels = split("spmv ilu0-factor tridiagonal ilu0-apply", order, " ")
  ours_colour = "#1f6fb2"
  cusparse_colour = "#d98a2b"
  column_width = 440; label_width = 105; full_bar = 250; row_height = 20; top = 64
}

NR > 1 && $1 in title && $3 + 0 > 0 && $4 + 0 > 0 {
  row = ++rows[$1]
  name[$1, row] = $2
  ours[$1, row] = $5 / $3
  cusparse[$1, row] = $5 / $4
}

function text(x, y, words, attributes) {
  body = body sprintf("<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, words)
}

function bar(x, y, width, height, colour) {
  body = body sprintf("<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                      x, y, width, height, colour)
}

# Returns where the panel ends.
function panel(operation, left, y,    x, i, tick) {
  x = left + label_width
  text(x, y, title[operation], "font-weight=\"bold\" font-size=\"13\"")
  y += 10
  for (tick = 0; tick <= 100; tick += 25) {
    bar(x + full_bar * tick / 100, y, 1, rows[operation] * row_height, "#d0d0d0")
    text(x + full_bar * tick / 100, y + rows[operation] * row_height + 13, tick "%",
         "text-anchor=\"middle\" fill=\"#666\"")
  }
  for (i = 1; i <= rows[operation]; ++i) {
    text(x - 6, y + 13, name[operation, i], "text-anchor=\"end\"")
    bar(x, y + 2, full_bar * ours[operation, i], 8, ours_colour)
    bar(x, y + 10, full_bar * cusparse[operation, i], 8, cusparse_colour)
    text(left + column_width - 25, y + 13,
         sprintf("%.1f\303\227", ours[operation, i] / cusparse[operation, i]), "text-anchor=\"end\"")
    y += row_height
  }
  return y + 45
}

END {
  for (p = 1; p <= panels; ++p) {
    if (!(order[p] in rows)) {
      print "chart.awk: the input has no row of " order[p] " with both times" > "/dev/stderr"
      exit 2
    }
  }
  text(16, 26, "Speed as a share of the memory limit" (card ? ", " card : ""),
       "font-weight=\"bold\" font-size=\"15\"")
  bar(660, 17, 18, 9, ours_colour); text(683, 26, "warpcheck")
  bar(760, 17, 18, 9, cusparse_colour); text(783, 26, "cuSPARSE")
  for (column = 0; column < 2; ++column) {
    y = panel(order[2 * column + 1], column * column_width, top)
    y = panel(order[2 * column + 2], column * column_width, y)
    if (y > height) height = y
  }
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" ", 2 * column_width, height - 20
  print "font-family=\"sans-serif\" font-size=\"11\">"
  print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
  print body "</svg>"
}

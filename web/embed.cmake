# Run as a script in the folder where the page was bundled. Writes the page as a list of bytes, since
# compilers limit the length of a string.
file(READ main.js script)
file(READ report.css style)
file(READ node_modules/@observablehq/plot/LICENSE plot)
file(READ node_modules/d3/LICENSE d3)
set(licences "${plot}\n${d3}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/page.html.in" page.html @ONLY)
file(READ page.html bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
file(WRITE page.inc "${bytes}\n")

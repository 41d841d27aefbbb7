// Its lines have the same numbers as some of main.comp's.




uint twice(uint x) {
  return x * 2u;
}

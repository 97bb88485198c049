wavejit_test(pcode
  SOURCES checker_test.cpp generation_test.cpp parser_test.cpp
  DEPENDS wavejit_pcode)

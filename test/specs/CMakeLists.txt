wavejit_test(specs SOURCES encodings_test.cpp DEPENDS wavejit_pcode)

# build/python/wavejit is made of links, laid out as the installed package is.
set(package ${PROJECT_BINARY_DIR}/python/wavejit)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/wavejit
  wavejit/*.py wavejit/py.typed)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package}/lib ${package}/bin ${package}/triton)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/wavejit/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../lib/libwavejit.so ${package}/lib/libwavejit.so SYMBOLIC)
file(CREATE_LINK ../../../bin/wavejit ${package}/bin/wavejit SYMBOLIC)

wavejit_layer(ir
  PRECOMPILED llvm
  SOURCES builder.cpp function.cpp op.cpp pairs.cpp parser.cpp printer.cpp properties.cpp
          rewriter.cpp shape.cpp simplify.cpp verifier.cpp
  DEPENDS wavejit_pcode wavejit_machine absl::flat_hash_set absl::node_hash_set)

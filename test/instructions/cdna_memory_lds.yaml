version: 1
source: worked from the rule in the CDNA4 ISA manual
targets: [gfx90a, gfx942, gfx950]
cases:
  - name: ds loads
    asm: |
      ds_read_u8 v2, v0 offset:1
      ds_read_i8 v3, v0 offset:1
      ds_read_u16 v4, v0 offset:2
      ds_read_i16 v5, v0 offset:2
      ds_read_b64 v[6:7], v0 offset:8
      ds_read_b96 v[8:10], v0 offset:4
      ds_read_b32 v11, v0 offset:4
      ds_read_b128 v[12:15], v0
    in: {exec: 1, lds@0: [0x8281807f, 2, 3, 4]}
    out: {v2-15: [[128], [-128], [0x8281], [0xffff8281], [3], [4], [2], [3], [4], [2], [0x8281807f],
          [2], [3], [4]]}
  - name: ds half loads clear the other half
    asm: |
      ds_read_u8_d16 v2, v0 offset:2
      ds_read_i8_d16 v3, v0 offset:2
      ds_read_u16_d16 v4, v0 offset:2
      ds_read_u8_d16_hi v5, v0 offset:2
      ds_read_i8_d16_hi v6, v0 offset:2
      ds_read_u16_d16_hi v7, v0 offset:2
    in: {exec: 1, lds@0: [0x8281807f, 2, 3, 4], v2-7: [-1, -1, -1, -1, -1, -1]}
    out: {v2-7: [[129], [0xff81], [0x8281], [0x810000], [0xff810000], [0x82810000]]}
  - name: ds stores
    asm: |
      ds_write_b8 v0, v2
      ds_write_b8_d16_hi v0, v2 offset:2
      ds_write_b16 v0, v2 offset:4
      ds_write_b16_d16_hi v0, v2 offset:10
      ds_write_b32 v0, v2 offset:12
      ds_write_b64 v0, v[4:5] offset:16
      ds_write_b96 v0, v[4:6] offset:32
      ds_write_b128 v0, v[4:7] offset:48
    in: {exec: 1, v2: 0x44332211, v4-7: [1, 2, 3, 4]}
    out: {lds@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: two addresses count in elements
    asm: |
      ds_write2_b64 v0, v[2:3], v[4:5] offset0:1 offset1:2
      ds_write2_b32 v0, v2, v4 offset0:6 offset1:8
      ds_read2_b32 v[6:7], v0 offset0:8 offset1:6
      ds_read2_b64 v[0:3], v0 offset0:2 offset1:1
    in: {exec: 1, v2-5: [1, 2, 3, 4]}
    out: {lds@8: [1, 2, 3, 4, 1, 0, 3], v0-3: [[3], [4], [1], [2]], v6: [3], v7: [1]}
  - name: st64 counts in 64 elements
    asm: |
      ds_write2st64_b64 v0, v[2:3], v[4:5] offset0:1 offset1:2
      ds_write2st64_b32 v0, v2, v4 offset0:1 offset1:3
      ds_read2st64_b32 v[6:7], v0 offset0:3 offset1:1
      ds_read2st64_b64 v[8:11], v0 offset0:2 offset1:1
    in: {exec: 1, v2-5: [1, 2, 3, 4]}
    out: {lds@256: 1, lds@768: 3, lds@512: [1, 2], lds@1024: [3, 4], v6-11: [[3], [1], [3], [4],
          [1], [2]]}
  - name: exchanges at two addresses
    asm: |
      ds_wrxchg2_rtn_b32 v[6:7], v0, v2, v4 offset1:1
      ds_wrxchg2st64_rtn_b32 v[8:9], v0, v3, v5 offset1:1
      ds_wrxchg2_rtn_b64 v[10:13], v0, v[2:3], v[4:5] offset1:1
      ds_wrxchg2st64_rtn_b64 v[14:17], v0, v[4:5], v[2:3] offset1:1
    in: {exec: 1, v2-5: [1, 2, 3, 4], lds@0: [5, 6, 7, 8]}
    out: {lds@0: [3, 4, 3, 4], lds@256: 4, lds@512: [1, 2], v6-15: [[5], [6], [1], [0], [2], [3],
          [7], [8], [1], [2]]}
  - name: addtid forms start at M0
    asm: |
      ds_write_addtid_b32 v1 offset:4
      ds_read_addtid_b32 v2 offset:4
      ds_nop
    in: {m0: 0x70010, v0: 64, v1: lane + 1}
    out: {lds@20: lane + 1, v2: lane + 1}
  - name: permutes reach the whole wave
    asm: |
      ds_bpermute_b32 v2, v0, v1 offset:160
      ds_permute_b32 v3, v0, v1 offset:160
    in: {v0: lane * 4, v1: lane + 100}
    out: {v2: lane + 40 % 64 + 100, v3: lane + 24 % 64 + 100}
  - name: both data operands and the result may be in accumulation registers
    asm: |
      ds_write2_b32 v0, a0, a1 offset1:64
      ds_read_b32 a2, v0 offset:256
      ds_bpermute_b32 a3, v1, a0
    in: {v0: lane * 4, v1: 8, a0: lane + 1, a1: lane + 100}
    out: {lds@0: lane + 1, lds@256: lane + 100, a2: lane + 100, a3: 3}
  - name: ds_read_b64_tr_b16 gives each of 16 lanes a column
    targets: [gfx950]
    source: the layout that AMD's rocRoller generates kernels for
    asm: ds_read_b64_tr_b16 v[2:3], v0 offset:16
    in: {v0: lane * 8, lds@16: [0x781e5c8c, 0x48f17b00, 0x3a056abd, 0x17f725e, 0xdaa868d6,
         0xb604a85f, 0x3ce44244, 0x38f1a28f, 0x4bed0297, 0xd09e4d52, 0xaaad55c6, 0xf3a12456,
         0x9a23be50, 0x5ad4f63, 0x3868ca0b, 0x9a50f4c9, 0x53740e5, 0x2769e4bf, 0x9b25cec1,
         0xa186aadb, 0x76f80701, 0x994374f0, 0xb41ba072, 0xfc454bd5, 0xc85b396e, 0x5c9d4f4e,
         0x6b97421b, 0x1600c9ae, 0x7e895908, 0x84496c51, 0x2c19a49d, 0x9009f2c9, 0x94294b03,
         0x48650b44, 0x1567f950, 0xfffcd523, 0x195ca53, 0x5f8185fb, 0x7d693c1b, 0x4f12278d,
         0x51004de2, 0x741e75fc, 0x2a0c10d3, 0x7b74b304, 0xd98cba56, 0x71f40358, 0xdd42d7a9,
         0x3947dd5, 0xd702eb34, 0xb2f1799e, 0x1f78cbb5, 0xd53c744a, 0x14019cef, 0xa7827fcd,
         0xf7d405d3, 0xb50324d9, 0xeb663b75, 0xe59267fd, 0x8745e87, 0xb018a0a, 0xa671a8cc,
         0x9a936667, 0x7a3b51c2, 0xab2382d8]}
    out: {v2: [0x2975c8c, 0x4bed781e, 0x4d527b00, 0xd09e48f1, 0x55c66abd, 0xaaad3a05, 0x2456725e,
          0xf3a1017f, 0xbe5068d6, 0x9a23daa8, 0x4f63a85f, 0x5adb604, 0xca0b4244, 0x38683ce4,
          0xf4c9a28f, 0x9a5038f1, 0x4de24b03, 0x51009429, 0x75fc0b44, 0x741e4865, 0x10d3f950,
          0x2a0c1567, 0xb304d523, 0x7b74fffc, 0xba56ca53, 0xd98c0195, 0x35885fb, 0x71f45f81,
          0xd7a93c1b, 0xdd427d69, 0x7dd5278d, 0x3944f12], v3: [0x396e40e5, 0xc85b0537, 0x4f4ee4bf,
          0x5c9d2769, 0x421bcec1, 0x6b979b25, 0xc9aeaadb, 0x1600a186, 0x59080701, 0x7e8976f8,
          0x6c5174f0, 0x84499943, 0xa49da072, 0x2c19b41b, 0xf2c94bd5, 0x9009fc45, 0x3b75eb34,
          0xeb66d702, 0x67fd799e, 0xe592b2f1, 0x5e87cbb5, 0x8741f78, 0x8a0a744a, 0xb01d53c,
          0xa8cc9cef, 0xa6711401, 0x66677fcd, 0x9a93a782, 0x51c205d3, 0x7a3bf7d4, 0x82d824d9,
          0xab23b503]}
  - name: ds_read_b64_tr_b8 gives each of 16 lanes a column
    targets: [gfx950]
    source: the layout that AMD's rocRoller generates kernels for
    asm: ds_read_b64_tr_b8 v[2:3], v0 offset:16
    in: {v0: lane * 8, lds@16: [0x60f65e3a, 0xbb43120, 0xcf3f2315, 0x663581ff, 0x7c7507a4,
         0x927e6374, 0x67d4e531, 0xc23b7c16, 0x8544b305, 0xe9e67968, 0xa91db961, 0xd0fd1842,
         0xd49e6210, 0xea91b60, 0x16b03c56, 0x84a6e77f, 0xce9435e6, 0x8a109b24, 0xb37d09f2,
         0xdcf22531, 0x95ba7494, 0x8e4971e1, 0x6de0da5b, 0x99c32822, 0x50b08818, 0xa4f35bb3,
         0x9f807ed7, 0x5b264f32, 0xa8824887, 0xdbe7ce12, 0x8bb3e981, 0xe83e5838, 0x38574b03,
         0x416c0844, 0xb4d54c60, 0xa82c6ae4, 0xee2a1d65, 0x6f9daa9, 0x29c4f933, 0xcb031d4c,
         0xd65761c3, 0xe76f912b, 0x9068233b, 0x146a6872, 0xb7491196, 0xa9150818, 0x8685c31b,
         0xefce275c, 0x26b57c81, 0x30109afa, 0x5723e904, 0x1e92a862, 0x53594cbe, 0xa5005df7,
         0xf357fd5, 0xe2089ee0, 0xcec2def7, 0x2c94d1fd, 0x6ef8562d, 0x33151e71, 0xcf7f399a,
         0x6127ca79, 0xb8941b1f, 0xb820a573]}
    out: {v2: [0x1005a43a, 0x62b3075e, 0x9e4475f6, 0xd4857c60, 0x60687420, 0x1b796331, 0xa9e67eb4,
          0xee9920b, 0x56613115, 0x3cb9e523, 0xb01dd43f, 0x16a967cf, 0x7f4216ff, 0xe7187c81,
          0xa6fd3b35, 0x84d0c266, 0x96c36503, 0x11611d4b, 0x49572a57, 0xb7d6ee38, 0x182ba944,
          0x891da08, 0x156ff96c, 0xa9e70641, 0x1b3b3360, 0xc323f94c, 0x8568c4d5, 0x869029b4,
          0x5c724ce4, 0x27681d6a, 0xce6a032c, 0xef14cba8], v3: [0x871894e6, 0x48887435, 0x82b0ba94,
          0xa85095ce, 0x12b3e124, 0xce5b719b, 0xe7f34910, 0xdba48e8a, 0x81d75bf2, 0xe97eda09,
          0xb380e07d, 0x8b9f6db3, 0x38322231, 0x584f2825, 0x3e26c3f2, 0xe85b99dc, 0x9af7be81,
          0x39de4c7c, 0x7fc259b5, 0xcfce5326, 0x79fdf7fa, 0xcad15d9a, 0x27940010, 0x612ca530,
          0x1f2dd504, 0x1b567fe9, 0x94f83523, 0xb86e0f57, 0x7371e062, 0xa51e9ea8, 0x20150892,
          0xb833e21e]}
  - name: ds_read_b64_tr_b4 gives each of 16 lanes a column
    targets: [gfx950]
    source: the layout that AMD's rocRoller generates kernels for
    asm: ds_read_b64_tr_b4 v[2:3], v0 offset:16
    in: {v0: lane * 8, lds@16: [0x1276b143, 0xfc4e8601, 0xc458830c, 0xef341d2, 0x234c4cad,
         0xddfbda44, 0x6a59d15e, 0xf1473238, 0x4d8fdde, 0xcd4eb94e, 0x76496638, 0x10cd4432,
         0xa884fa70, 0x13af25b7, 0x247aa3e6, 0x38a59b65, 0x43b0d15e, 0xe513d99c, 0x1b500742,
         0x5fab4ffe, 0xac2f5450, 0x1da9dfd6, 0x4247e394, 0x50952f96, 0xf5cc5270, 0xe63f7194,
         0x92b00013, 0x978092fa, 0x48d10f53, 0x373fa6fc, 0x76307673, 0x373d6ea3, 0xc3834400,
         0xe0524d63, 0xf69f195e, 0xbbcdaae, 0x9de36167, 0x7a452efe, 0x386d5aec, 0x6e54caca,
         0xaf4fd17f, 0xc29e603a, 0xb2d0da4f, 0x6e6b797a, 0x902e30c3, 0x6ccc614e, 0x23fe083e,
         0xcc8ed59a, 0xb01078e7, 0xc94d8719, 0xe8ec1502, 0xf11d5d40, 0x64fc3678, 0x116fd7c3,
         0xf85ec9e1, 0xa17cbd66, 0x7de4a3fe, 0x2d528c16, 0x45d752b2, 0xa02b0ef8, 0x9bc71814,
         0x4d638187, 0xadf2c35, 0xee85e90a]}
    out: {v2: [0x608eedc3, 0xe73d5a04, 0x3a6d1c31, 0xaf6fd48b, 0xa4989c86, 0x784d5457, 0x4864a342,
          0x2a7062c1, 0x572e8421, 0x6b3434d0, 0xb5492a16, 0x924b3d48, 0x5fde7b3e, 0xaac44ff4,
          0x830d1dec, 0x311cfd0f, 0xe3ffc7e0, 0x3c47e650, 0x80a1a194, 0x3dd5614, 0xee0fd3f3,
          0xf2d46e98, 0x302f8d63, 0x29ba39fc, 0xaeaaaee3, 0x9473cfa6, 0x5190aead, 0xd676c2d4,
          0xecbe45c2, 0x8c6954b5, 0xcce2eab0, 0xc66c670e], v3: [0x3330402e, 0x75179545, 0x6f023471,
          0x7005e50d, 0x10c7f00, 0x3dbc425b, 0x68252cb3, 0x749f4a14, 0x3ca466ec, 0xaff99df9,
          0xe621fff9, 0x6a972d4d, 0xdf0f59b3, 0x33839aa1, 0x77760df5, 0x339e515e, 0x542e1827,
          0x31bfe70e, 0xc8239658, 0x215ac317, 0xf774ecc0, 0xdcde5fe1, 0xab5d8480, 0x947f6eb,
          0xa7866309, 0x8f16c41, 0x91ecd7d7, 0xe808bd58, 0x53b2cfdd, 0x86257614, 0xed0d1119,
          0xe4a2a1fc]}
  - name: ds_read_b96_tr_b6 gives each of 16 lanes a column
    targets: [gfx950]
    source: the layout that AMD's rocRoller generates kernels for
    asm: ds_read_b96_tr_b6 v[2:4], v0 offset:16
    in: {v0: lane * 16, lds@16: [0x1f174932, 0xa240090c, 0xbf0f5e96, 0, 0xd1071517, 0xadee3337,
         0x1ab8a2e9, 0, 0xb3b2390c, 0xb9f3a90b, 0xfd56f616, 0, 0x336b35c5, 0xcc06b1c4, 0x192ca8b0,
         0, 0xce650bc, 0xb7d7ea9d, 0x92033ad7, 0, 0x33e6cfa9, 0x7a01ebe8, 0x5936e63d, 0, 0xf88051e5,
         0xa987321a, 0x60cb9346, 0, 0x4d98839e, 0x86ce37d, 0xa412b130, 0, 0xe7ab98d5, 0x88585d39,
         0x7ffac849, 0, 0xef99b2c3, 0xf73e199f, 0x9b917ecc, 0, 0x9c738dea, 0x1132635c, 0xd2d4de6e,
         0, 0xef305f1a, 0x2b9f711a, 0x88104bf7, 0, 0x17ce5407, 0xb55c8103, 0xedaf9087, 0,
         0x917e76b8, 0x97dea9e9, 0xa137d8b8, 0, 0xaa5d4773, 0x89fbebe2, 0xa54466b1, 0, 0xb2b9ff99,
         0x8d2d3b2, 0x2c3f5c9c, 0, 0xc79319c1, 0xcf975eda, 0xe839767f, 0, 0x2747c24c, 0x4cf2cdb0,
         0x39e11f87, 0, 0xc9f575c6, 0x95263e8a, 0xb46aa808, 0, 0x9d7a9086, 0xc068139b, 0xef59c88e,
         0, 0x3aa27285, 0xca79d7a4, 0xa3206c7d, 0, 0xfa33cd08, 0xc73179ce, 0x96d7918d, 0,
         0xfe4b3d44, 0x50bc5d25, 0x45147680, 0, 0xfb71b7bd, 0x43c5b425, 0xbe23e89b, 0, 0x9754bbc2,
         0xbfff030, 0x6ec37cc3, 0, 0xee284e15, 0xd223647a, 0x204a1fbd, 0, 0xc1fa1584, 0x22c9b612,
         0xda4809bd, 0, 0xef0ec98, 0xa23ab64b, 0xfd4c0ab1, 0, 0xf20248cf, 0x4c0c624c, 0x1c858d9, 0,
         0xa387fd99, 0x93ad22ad, 0x457bf38a, 0, 0xa27e2ea, 0x3118228b, 0xf078200, 0, 0xc68ada47,
         0x20c2997a, 0xc0e6b23a, 0]}
    out: {v2: [0x7c14c5f2, 0x825e4524, 0x25ce3c74, 0x796ac045, 0xcccf345f, 0x3442e7f0, 0xa9710cd0,
          0xbab2a302, 0x571b3b80, 0x1fc27dc9, 0xfb32b6aa, 0xf5b05ea5, 0xbaa3689e, 0xccc9b8bd,
          0xe0495af0, 0xa41bf1af, 0x5186301, 0xa097267, 0x27a57f31, 0x287bd464, 0xba7499c7,
          0xd0bab02b, 0x3ae686ed, 0xb510fcd7, 0x79a26c97, 0x29054cfe, 0x1cb09d3c, 0xdf8c285f,
          0x6c2287f6, 0x819ea125, 0x72d46783, 0x68eed3ba], v3: [0xa0d57a5a, 0x72e3387f, 0x86f9205b,
          0xc9aa9a0e, 0xcbe7378c, 0x2fe7d6b8, 0x5653de1f, 0x8197e0ce, 0x2f98b070, 0x4721866a,
          0x13d802a5, 0xbcd23113, 0xef88c539, 0x316b2ae6, 0xde7f04c4, 0x499fa585, 0x4542f442,
          0x6e2f7b5d, 0x110b6f3f, 0xe2957123, 0x1b97efee, 0xbac25d7e, 0x11c30927, 0xd67cb577,
          0x98ff17cc, 0xb22f3c27, 0x2770d057, 0xfbf09a08, 0x97fca364, 0xa0d3d17, 0x412c891b,
          0x621bbd19], v4: [0x673e076a, 0xf9d690f3, 0x7d49e517, 0xb977f331, 0xcaa457bd, 0x28a98caf,
          0xefe79047, 0xd3aaa071, 0x4bb79c7f, 0x8e77d5b8, 0x1827bca, 0x9ecba1f5, 0x7266102d,
          0xf517fe05, 0xd44da06, 0x2e9a3b8b, 0x1ea64f60, 0xa4bda3c9, 0xb7efe43a, 0x889840f3,
          0x18a8f238, 0xaecdb3b0, 0x5e8aa492, 0x988218b6, 0x98b4ce8, 0xc43b020, 0x883a5469,
          0x3808b6b2, 0xc82cd828, 0x69ebe1c2, 0x3b05dc52, 0xc03440ff]}
  - name: a transposing load needs every lane
    fault: unsupported
    targets: [gfx950]
    asm: ds_read_b64_tr_b16 v[2:3], v0
    in: {exec: 0xffff}
  - name: ds_gws_init takes the first active lane's count, at the resource of M0 and the offset
    asm: ds_gws_init v2 offset:3 gds
    in: {exec: 0b1100, m0: 0x3f0000, v2: [1, 2, 0x10005, 4], global@8: 9}
    out: {global@8: 5}
  - name: the last wave at ds_gws_barrier passes, and gives the next count
    asm: ds_gws_barrier v2 gds
    in: {v2: 7}
    out: {global@0: 0x10007}
  - name: a semaphore of global wave sync counts
    asm: |
      ds_gws_sema_v offset:1 gds
      ds_gws_sema_br v2 offset:1 gds
      ds_gws_sema_p offset:1 gds
      ds_gws_sema_p offset:1 gds
      ds_gws_sema_release_all gds
    in: {v2: 7, global@0: 3}
    out: {global@0: [0x10000, 6]}

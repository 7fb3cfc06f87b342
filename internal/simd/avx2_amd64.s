//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// SPLAT fills a register with a 32-bit constant, and overwrites AX.
#define SPLAT(bits, x, y) MOVL $bits, AX; VMOVD AX, x; VPBROADCASTD x, y

#define CLEAR8 \
	VPXOR Y0, Y0, Y0; VPXOR Y1, Y1, Y1; VPXOR Y2, Y2, Y2; VPXOR Y3, Y3, Y3; \
	VPXOR Y4, Y4, Y4; VPXOR Y5, Y5, Y5; VPXOR Y6, Y6, Y6; VPXOR Y7, Y7, Y7

#define TERM(a, sum) VBROADCASTSS a, Y9; VMULPS Y8, Y9, Y9; VADDPS Y9, sum, sum
#define STORE(sum) VMOVUPS sum, (AX); ADDQ R11, AX

// Y0 to Y7 hold a tile of 8×8 sums. Strides are in bytes.
TEXT ·matMulAVX2(SB), NOSPLIT, $0-112
	MOVQ dst_base+0(FP), DI
	MOVQ a_Values_base+24(FP), SI
	MOVQ a_Row+48(FP), R8
	MOVQ a_Column+56(FP), R9
	MOVQ m+88(FP), R12
	MOVQ n+104(FP), R11
	SHLQ $2, R8
	SHLQ $2, R9
	SHLQ $2, R11
	LEAQ (R8)(R8*2), R10

rows:
	XORQ R13, R13

tile:
	CLEAR8
	MOVQ SI, AX
	LEAQ (SI)(R8*4), BX
	MOVQ b_base+64(FP), DX
	MOVQ k+96(FP), CX

term:
	VMOVUPS (DX)(R13*1), Y8
	TERM((AX), Y0); TERM((AX)(R8*1), Y1); TERM((AX)(R8*2), Y2); TERM((AX)(R10*1), Y3)
	TERM((BX), Y4); TERM((BX)(R8*1), Y5); TERM((BX)(R8*2), Y6); TERM((BX)(R10*1), Y7)
	ADDQ    R9, AX
	ADDQ    R9, BX
	ADDQ    R11, DX
	DECQ    CX
	JNZ     term

	LEAQ (DI)(R13*1), AX
	STORE(Y0); STORE(Y1); STORE(Y2); STORE(Y3); STORE(Y4); STORE(Y5); STORE(Y6); STORE(Y7)
	ADDQ $32, R13
	CMPQ R13, R11
	JLT  tile

	LEAQ (SI)(R8*8), SI
	LEAQ (DI)(R11*8), DI
	SUBQ $8, R12
	JGT  rows
	VZEROUPPER
	RET

TEXT ·activateAVX2(SB), NOSPLIT, $0-48
	MOVQ z_base+0(FP), SI
	MOVQ z_len+8(FP), CX
	MOVQ slopes_base+24(FP), DI
	SPLAT(0x3f800000, X3, Y3) // 1
	JMP  next

lanes:
	VMOVUPS (SI)(CX*4), Y0
	VMULPS  Y0, Y0, Y1
	VADDPS  Y3, Y1, Y1
	VSQRTPS Y1, Y1
	VDIVPS  Y1, Y3, Y1
	VMULPS  Y1, Y0, Y0
	VMULPS  Y1, Y1, Y2
	VMULPS  Y1, Y2, Y2
	VMOVUPS Y0, (SI)(CX*4)
	VMOVUPS Y2, (DI)(CX*4)

next:
	SUBQ $8, CX
	JGE  lanes
	VZEROUPPER
	RET

TEXT ·quantiseAVX2(SB), NOSPLIT, $0-72
	MOVQ  levels_base+0(FP), DI
	MOVQ  row_base+24(FP), SI
	MOVQ  scales_base+48(FP), DX
	MOVQ  scales_len+56(FP), CX
	VPXOR Y2, Y2, Y2
	SPLAT(0x3f7d70a4, X3, Y3) // almostOne
	SPLAT(0x437f0000, X4, Y4) // 255
	JMP   next

lanes:
	VMOVUPS      (SI), Y0
	VSUBPS       Scales_Least(DX), Y0, Y0
	VMAXPS       Y2, Y0, Y0
	VADDPS       Scales_Floor(DX), Y0, Y0
	VPSUBD       Scales_Floor(DX), Y0, Y0
	VCVTDQ2PS    Y0, Y0
	VMULPS       Scales_PerBit(DX), Y0, Y0
	VADDPS       Y3, Y0, Y0
	VMINPS       Y4, Y0, Y0
	VCVTTPS2DQ   Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSDW    X1, X0, X0
	VPACKUSWB    X0, X0, X0
	VMOVQ        X0, (DI)
	ADDQ         $32, SI
	ADDQ         $8, DI
	ADDQ         $Scales__size, DX

next:
	DECQ CX
	JGE  lanes
	VZEROUPPER
	RET

TEXT ·widenAVX2(SB), NOSPLIT, $0-72
	MOVQ row_base+0(FP), DI
	MOVQ levels_base+24(FP), SI
	MOVQ scales_base+48(FP), DX
	MOVQ scales_len+56(FP), CX
	JMP  next

lanes:
	VPMOVZXBD (SI), Y0
	VCVTDQ2PS Y0, Y0
	VMULPS    Scales_Gain(DX), Y0, Y0
	VADDPS    Scales_Offset(DX), Y0, Y0
	VMOVUPS   Y0, (DI)
	ADDQ      $8, SI
	ADDQ      $32, DI
	ADDQ      $Scales__size, DX

next:
	DECQ CX
	JGE  lanes
	VZEROUPPER
	RET

// SPLIT moves 32 rows from leaf Y4 to leaf Y2 if they are above Y5. The new leaf has the highest number so far.
#define SPLIT(levels, leaves) \
	VPMAXUB levels, Y5, Y6; VPCMPEQB Y5, Y6, Y6; VPANDN Y2, Y6, Y6; \
	VPCMPEQB Y4, leaves, Y7; VPAND Y6, Y7, Y7; VPMAXUB Y7, leaves, leaves

// Y0 and Y1 hold each row's leaf.
TEXT ·addTreeAVX2(SB), NOSPLIT, $64-64
	MOVQ     columns_base+8(FP), DX
	MOVQ     splits_base+32(FP), SI
	MOVQ     splits_len+40(FP), CX
	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2
	VPCMPEQB Y3, Y3, Y3
	JMP      next

split:
	VPSUBB       Y3, Y2, Y2
	VPBROADCASTB (SI), Y4
	VPBROADCASTB 1(SI), Y5
	MOVWLZX      2(SI), AX
	SHLQ         $6, AX
	SPLIT((DX)(AX*1), Y0)
	SPLIT(32(DX)(AX*1), Y1)
	ADDQ         $4, SI

next:
	DECQ CX
	JGE  split

	VMOVDQU Y0, (SP)
	VMOVDQU Y1, 32(SP)
	MOVQ    sums+0(FP), DI
	MOVQ    values+56(FP), DX
	MOVQ    $56, CX

	// The low three bits of a leaf pick within each quarter of the values, and the next two pick the quarter.
look:
	VPMOVZXBD (SP)(CX*1), Y0
	VPERMPS   (DX), Y0, Y1
	VPERMPS   32(DX), Y0, Y2
	VPERMPS   64(DX), Y0, Y3
	VPERMPS   96(DX), Y0, Y4
	VPSLLD    $28, Y0, Y5
	VPSLLD    $27, Y0, Y0
	VBLENDVPS Y5, Y2, Y1, Y1
	VBLENDVPS Y5, Y4, Y3, Y3
	VBLENDVPS Y0, Y3, Y1, Y1
	VADDPS    (DI)(CX*4), Y1, Y1
	VMOVUPS   Y1, (DI)(CX*4)
	SUBQ      $8, CX
	JGE       look
	VZEROUPPER
	RET

// ABOVE adds the row's gradient Y12 and hessian Y13 to the sums of eight columns.
#define ABOVE(levels, thresholds, gradients, hessians) \
	VPMOVZXBD levels, Y14; VPCMPGTD thresholds, Y14, Y14; \
	VPAND Y12, Y14, Y15; VADDPS Y15, gradients, gradients; \
	VPAND Y13, Y14, Y14; VADDPS Y14, hessians, hessians

TEXT ·sumAboveAVX2(SB), NOSPLIT, $0-64
	MOVQ      rows_base+8(FP), SI
	MOVQ      rows_len+16(FP), CX
	MOVQ      levels_base+32(FP), DX
	MOVQ      thresholds+56(FP), AX
	VPMOVZXBD (AX), Y8
	VPMOVZXBD 8(AX), Y9
	VPMOVZXBD 16(AX), Y10
	VPMOVZXBD 24(AX), Y11
	CLEAR8
	JMP       next

row:
	MOVL         Row_Start(SI), AX
	VBROADCASTSS Row_Gradient(SI), Y12
	VBROADCASTSS Row_Hessian(SI), Y13
	ABOVE((DX)(AX*1), Y8, Y0, Y4)
	ABOVE(8(DX)(AX*1), Y9, Y1, Y5)
	ABOVE(16(DX)(AX*1), Y10, Y2, Y6)
	ABOVE(24(DX)(AX*1), Y11, Y3, Y7)
	ADDQ         $Row__size, SI

next:
	DECQ CX
	JGE  row

	MOVQ sums+0(FP), AX
	MOVQ $32, R11
	STORE(Y0); STORE(Y1); STORE(Y2); STORE(Y3); STORE(Y4); STORE(Y5); STORE(Y6); STORE(Y7)
	VZEROUPPER
	RET

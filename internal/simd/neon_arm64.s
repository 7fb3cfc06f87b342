//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// Go's assembler lacks these instructions. They take register numbers, with the result last.
#define FADD4(n, m, d) WORD $(0x4e20d400 | (m)<<16 | (n)<<5 | (d))
#define FMUL4(n, m, d) WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))
#define UCVTF4(n, d) WORD $(0x6e21d800 | (n)<<5 | (d))
#define CMHI16(n, m, d) WORD $(0x6e203400 | (m)<<16 | (n)<<5 | (d))

#define CLEAR4(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

// TERM adds the next element of a row of a, times V8 and V9, to two sums.
#define TERM(row, sum) \
	VLD1R.P (row)(R3), [V10.S4]; \
	FMUL4(8, 10, 11); FADD4(sum, 11, sum); \
	FMUL4(9, 10, 12); FADD4(sum+1, 12, sum+1)

// V0 to V7 hold a tile of 4×8 sums. Strides are in bytes.
TEXT ·matMulNEON(SB), NOSPLIT, $0-112
	MOVD dst_base+0(FP), R0
	MOVD a_Values_base+24(FP), R1
	MOVD a_Row+48(FP), R2
	MOVD a_Column+56(FP), R3
	MOVD b_base+64(FP), R4
	MOVD m+88(FP), R5
	MOVD n+104(FP), R6
	LSL  $2, R2
	LSL  $2, R3
	LSL  $2, R6

rows:
	MOVD $0, R7

tile:
	CLEAR4(V0, V1, V2, V3)
	CLEAR4(V4, V5, V6, V7)
	MOVD R1, R10
	ADD  R2, R10, R11
	ADD  R2, R11, R12
	ADD  R2, R12, R13
	ADD  R7, R4, R8
	MOVD k+96(FP), R9

term:
	VLD1.P (R8)(R6), [V8.S4, V9.S4]
	TERM(R10, 0); TERM(R11, 2); TERM(R12, 4); TERM(R13, 6)
	SUB    $1, R9
	CBNZ   R9, term

	ADD    R7, R0, R8
	VST1.P [V0.S4, V1.S4], (R8)(R6)
	VST1.P [V2.S4, V3.S4], (R8)(R6)
	VST1.P [V4.S4, V5.S4], (R8)(R6)
	VST1   [V6.S4, V7.S4], (R8)
	ADD    $32, R7
	CMP    R6, R7
	BLT    tile

	ADD  R2<<2, R1
	ADD  R6<<2, R0
	SUB  $4, R5
	CBNZ R5, rows
	RET

TEXT ·widenNEON(SB), NOSPLIT, $0-72
	MOVD row_base+0(FP), R0
	MOVD levels_base+24(FP), R1
	MOVD scales_base+48(FP), R2
	MOVD scales_len+56(FP), R3
	B    next

lanes:
	VLD1.P 8(R1), [V0.B8]
	FLDPQ  Scales_Gain(R2), (F2, F3)
	FLDPQ  Scales_Offset(R2), (F4, F5)
	VUXTL  V0.B8, V1.H8
	VUXTL  V1.H4, V0.S4
	VUXTL2 V1.H8, V1.S4
	UCVTF4(0, 0); FMUL4(0, 2, 0); FADD4(0, 4, 0)
	UCVTF4(1, 1); FMUL4(1, 3, 1); FADD4(1, 5, 1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	ADD    $Scales__size, R2

next:
	SUBS $1, R3
	BGE  lanes
	RET

// SPLIT moves 16 rows from leaf V8 to leaf V10 if their levels are above V9.
#define SPLIT(levels, leaves) \
	CMHI16(levels, 9, 12); VCMEQ V8.B16, leaves.B16, V13.B16; \
	VAND V12.B16, V13.B16, V12.B16; VBIT V12.B16, V10.B16, leaves.B16

// LOOK adds the values of the leaves of 16 rows to their sums, by finding each byte of a value apart.
#define LOOK(leaves) \
	VTBL leaves.B16, [V16.B16, V17.B16], V4.B16; VTBL leaves.B16, [V18.B16, V19.B16], V5.B16; \
	VTBL leaves.B16, [V20.B16, V21.B16], V6.B16; VTBL leaves.B16, [V22.B16, V23.B16], V7.B16; \
	VZIP1 V5.B16, V4.B16, V8.B16; VZIP1 V7.B16, V6.B16, V9.B16; \
	VZIP2 V5.B16, V4.B16, V10.B16; VZIP2 V7.B16, V6.B16, V11.B16; \
	VZIP1 V9.H8, V8.H8, V4.H8; VZIP2 V9.H8, V8.H8, V5.H8; \
	VZIP1 V11.H8, V10.H8, V6.H8; VZIP2 V11.H8, V10.H8, V7.H8; \
	VLD1 (R0), [V8.S4, V9.S4, V10.S4, V11.S4]; \
	FADD4(4, 8, 8); FADD4(5, 9, 9); FADD4(6, 10, 10); FADD4(7, 11, 11); \
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)

// V0 to V3 hold each row's leaf.
TEXT ·addTreeNEON(SB), NOSPLIT, $0-64
	MOVD  columns_base+8(FP), R1
	MOVD  splits_base+32(FP), R2
	MOVD  splits_len+40(FP), R3
	CLEAR4(V0, V1, V2, V3)
	VMOVI $0, V10.B16
	VMOVI $1, V11.B16
	B     next

split:
	VADD    V11.B16, V10.B16, V10.B16
	VLD2R.P 2(R2), [V8.B16, V9.B16]
	MOVHU.P 2(R2), R4
	ADD     R4<<6, R1, R4
	VLD1    (R4), [V4.B16, V5.B16, V6.B16, V7.B16]
	SPLIT(4, V0); SPLIT(5, V1); SPLIT(6, V2); SPLIT(7, V3)

next:
	SUBS $1, R3
	BGE  split

	// Each pair of V16 to V23 gets one byte of all the values.
	MOVD   sums+0(FP), R0
	MOVD   values+56(FP), R1
	VLD4.P 64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]
	VLD4   (R1), [V8.B16, V9.B16, V10.B16, V11.B16]
	VMOV   V4.B16, V16.B16; VMOV V8.B16, V17.B16
	VMOV   V5.B16, V18.B16; VMOV V9.B16, V19.B16
	VMOV   V6.B16, V20.B16; VMOV V10.B16, V21.B16
	VMOV   V7.B16, V22.B16; VMOV V11.B16, V23.B16
	LOOK(V0); LOOK(V1); LOOK(V2); LOOK(V3)
	RET

// ABOVE adds the row's gradient V24 and hessian V25 to the sums of the four columns that quarter picks from mask.
#define ABOVE(mask, quarter, sum) \
	VTBL quarter.B16, [mask.B16], V26.B16; \
	VAND V24.B16, V26.B16, V27.B16; FADD4(sum, 27, sum); \
	VAND V25.B16, V26.B16, V28.B16; FADD4(sum+8, 28, sum+8)

// V0 to V15 hold the sums.
TEXT ·sumAboveNEON(SB), NOSPLIT, $0-64
	MOVD  rows_base+8(FP), R1
	MOVD  rows_len+16(FP), R2
	MOVD  levels_base+32(FP), R3
	MOVD  thresholds+56(FP), R4
	VLD1  (R4), [V16.B16, V17.B16]
	VMOVQ $0x0101010100000000, $0x0303030302020202, V20
	VMOVI $4, V24.B16
	VADD  V24.B16, V20.B16, V21.B16
	VADD  V24.B16, V21.B16, V22.B16
	VADD  V24.B16, V22.B16, V23.B16
	CLEAR4(V0, V1, V2, V3); CLEAR4(V4, V5, V6, V7)
	CLEAR4(V8, V9, V10, V11); CLEAR4(V12, V13, V14, V15)
	B     next

row:
	MOVWU.P Row_Gradient(R1), R4
	VLD2R.P 8(R1), [V24.S4, V25.S4]
	ADD     R3, R4
	VLD1    (R4), [V18.B16, V19.B16]
	CMHI16(18, 16, 18); CMHI16(19, 17, 19)
	ABOVE(V18, V20, 0); ABOVE(V18, V21, 1); ABOVE(V18, V22, 2); ABOVE(V18, V23, 3)
	ABOVE(V19, V20, 4); ABOVE(V19, V21, 5); ABOVE(V19, V22, 6); ABOVE(V19, V23, 7)

next:
	SUBS $1, R2
	BGE  row

	MOVD   sums+0(FP), R0
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R0)
	RET

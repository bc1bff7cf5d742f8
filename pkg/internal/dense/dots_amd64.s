#include "textflag.h"

// ROW adds the products of the loaded rows of a with one row of b to that row's three sums.
#define ROW(load, b, s0, s1, s2) load(b, Y15); VFMADD231PD Y12, Y15, s0; VFMADD231PD Y13, Y15, s1; VFMADD231PD Y14, Y15, s2
#define STEP(load) load(AX, Y12); load(BX, Y13); load(CX, Y14); \
	ROW(load, R8, Y0, Y4, Y8); ROW(load, R9, Y1, Y5, Y9); ROW(load, R10, Y2, Y6, Y10); ROW(load, R11, Y3, Y7, Y11)
#define WHOLE(row, to) VMOVUPD (row)(SI*8), to
#define PART(row, to) VMOVUPD (R12), to; VMASKMOVPD (row)(SI*8), to, to

// STORE writes the totals of four vectors.
#define STORE(s0, s1, s2, s3, at) VHADDPD s1, s0, s0; VHADDPD s3, s2, s2; \
	VPERM2F128 $0x21, s2, s0, s1; VBLENDPD $12, s2, s0, s0; VADDPD s1, s0, s0; VMOVUPD s0, at(DI)

// The four lanes from index 3 - n on select n values.
DATA masks<>+0(SB)/8, $-1
DATA masks<>+8(SB)/8, $-1
DATA masks<>+16(SB)/8, $-1
GLOBL masks<>(SB), RODATA|NOPTR, $56

// func dotsAVX2(sums *[3][4]float64, n int, a0, a1, a2, b0, b1, b2, b3 *float64)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-72
	MOVQ sums+0(FP), DI
	MOVQ n+8(FP), DX
	MOVQ a0+16(FP), AX
	MOVQ a1+24(FP), BX
	MOVQ a2+32(FP), CX
	MOVQ b0+40(FP), R8
	MOVQ b1+48(FP), R9
	MOVQ b2+56(FP), R10
	MOVQ b3+64(FP), R11
	VXORPD Y0, Y0, Y0; VXORPD Y1, Y1, Y1; VXORPD Y2, Y2, Y2; VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4; VXORPD Y5, Y5, Y5; VXORPD Y6, Y6, Y6; VXORPD Y7, Y7, Y7
	VXORPD Y8, Y8, Y8; VXORPD Y9, Y9, Y9; VXORPD Y10, Y10, Y10; VXORPD Y11, Y11, Y11
	XORQ SI, SI
	SUBQ $4, DX
	JL   rest

whole:
	STEP(WHOLE)
	ADDQ $4, SI
	SUBQ $4, DX
	JGE  whole

rest:
	CMPQ DX, $-4
	JE   store
	NOTQ DX
	LEAQ masks<>(SB), R12
	LEAQ (R12)(DX*8), R12
	STEP(PART)

store:
	STORE(Y0, Y1, Y2, Y3, 0)
	STORE(Y4, Y5, Y6, Y7, 32)
	STORE(Y8, Y9, Y10, Y11, 64)
	VZEROUPPER
	RET

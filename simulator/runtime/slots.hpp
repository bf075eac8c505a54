// Lets a file export functions by their names alone, with the assembler's macro `export_function`.
//
// Each is a jump through a slot, which its first call fills with what `warpcheck_bind` gives for
// the name.
#pragma once

// A slot is followed by its function's name. No function takes more than one floating-point
// argument. One register is saved twice, to keep the stack aligned.
asm(R"(
  .macro export_function name
    .pushsection .data
    .balign 8
  1:.quad bind_and_jump
    .asciz "\name"
    .popsection
    .pushsection .text
    .globl \name
    .type \name, @function
  \name:
    lea 1b(%rip), %r11
    jmp *(%r11)
    .size \name, . - \name
    .popsection
  .endm

  .pushsection .text
  bind_and_jump:
    movq %xmm0, %r10
    .irp register, rdi, rsi, rdx, rcx, r8, r9, r10, r11, r11
      push %\register
    .endr
    lea 8(%r11), %rdi
    call warpcheck_bind@PLT
    .irp register, r11, r11, r10, r9, r8, rcx, rdx, rsi, rdi
      pop %\register
    .endr
    movq %r10, %xmm0
    mov %rax, (%r11)
    jmp *%rax
  .popsection
)");

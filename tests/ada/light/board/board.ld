/* The MPS2 boards have RAM at address 0, into which QEMU loads the whole program. */
SECTIONS {
    .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
    .data : { *(.data*) }
    .bss : { *(.bss*) }
    /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
    stack_top = 0x10000;
}

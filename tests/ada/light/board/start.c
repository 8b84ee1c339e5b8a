/* All that the board has in place of a C library. It prints and stops through the debugger's semihosting. */
#include <stddef.h>

extern char stack_top[];
int main(void);

static void ask_host(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void stop(const char *why) {
    ask_host(4, why);
    ask_host(0x18, (void *)0x20026);
}

static void reset(void) {
#ifdef __ARM_FP
    *(volatile unsigned *)0xE000ED88 |= 0xF << 20;
#endif
    main();
    stop("the program ended\n");
}

static void fault(void) { stop("a hardware fault\n"); }

__attribute__((section(".vectors"), used)) static const void *const vectors[] = {stack_top, reset, fault, fault};

void __gnat_last_chance_handler(void) { stop("the last chance handler\n"); }

int putchar(int code) { return ask_host(3, &code), code; }

void *memmove(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        size_t at = to < from ? i : size - 1 - i;
        ((volatile char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
    while (size--) ((volatile char *)to)[size] = (char)byte;
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    for (const unsigned char *a = left, *b = right; size--; a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

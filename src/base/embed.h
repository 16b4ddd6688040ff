/* A file of the source tree as text in the program. The Makefile lists it as a prerequisite. */
#ifndef CS_BASE_EMBED_H
#define CS_BASE_EMBED_H

#define CS_EMBED(name, path)                                                                                 \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                 \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT(bugprone-macro-parentheses) */

#endif

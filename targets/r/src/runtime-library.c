/* Opening the library, finding its symbols on first use, and registering the package's routines. */
#ifdef _WIN32
#include <windows.h>
#else
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for dladdr(), dlinfo() and dlvsym() */
#endif
#include <dlfcn.h>
#endif
#ifdef __linux__
#include <link.h>
#endif

#include "runtime-internal.h"

/* Calls one of the runtime's R functions. */
SEXP pkg_evaluate(const char *function, SEXP arguments) {
    PROTECT(arguments);
    SEXP call = PROTECT(Rf_lcons(Rf_install(function), arguments));
    SEXP value = Rf_eval(call, PROTECT(R_FindNamespace(PROTECT(Rf_mkString(pkg_package)))));
    UNPROTECT(4);
    return value;
}

/* A library as an external pointer, or a string that says why not. NULL opens the running process. */
SEXP pkg_do_open(SEXP file) {
    const char *path = file == R_NilValue ? NULL : Rf_translateChar(Rf_asChar(file));
#ifdef _WIN32
    void *library = path ? LoadLibraryA(path) : GetModuleHandleA(NULL);
    if (!library) return Rf_mkString("it cannot be loaded");
#else
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library) return Rf_mkString(dlerror());
#endif
    return R_MakeExternalPtr(library, R_NilValue, R_NilValue);
}

#ifdef _WIN32
/* Like dlsym(), this goes on to the DLLs that the library imports. So `free` is that of the library's own C runtime,
   which need not be R's. */
static FARPROC in_module_or_imports(HMODULE module, const char *symbol) {
    const char *start = (const char *)module;
    const IMAGE_NT_HEADERS *headers = (const void *)(start + ((const IMAGE_DOS_HEADER *)module)->e_lfanew);
    DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    const IMAGE_IMPORT_DESCRIPTOR *import = (const void *)(start + table);
    FARPROC found = GetProcAddress(module, symbol);
    for (; !found && table && import->Name; import++) {
        HMODULE imported = GetModuleHandleA(start + import->Name);
        if (imported) found = GetProcAddress(imported, symbol);
    }
    return found;
}
#endif

static pkg_address address_in(SEXP library, const char *symbol) {
#ifdef _WIN32
    return (pkg_address)in_module_or_imports(R_ExternalPtrAddr(library), symbol);
#else
#ifdef __GLIBC__
    const char *version = strchr(symbol, '@');
    if (version) {
        char *name = memcpy(S_alloc(version - symbol + 1, 1), symbol, (size_t)(version - symbol));
        return (pkg_address)(uintptr_t)dlvsym(R_ExternalPtrAddr(library), name, version + 1);
    }
#endif
    return (pkg_address)(uintptr_t)dlsym(R_ExternalPtrAddr(library), symbol);
#endif
}

/* The file that was loaded, on the system whose file names have the ABI's number. */
static SEXP pkg_do_library_file(SEXP library) {
#ifdef __linux__
    struct link_map *map;
    if (dlinfo(R_ExternalPtrAddr(library), RTLD_DI_LINKMAP, &map) == 0) return Rf_mkString(map->l_name);
#endif
    (void)library;
    return R_NilValue;
}

/* A library that was refused must go, or the loader would give it to whatever asks for that name later. */
static SEXP pkg_do_close_library(SEXP library) {
#ifdef _WIN32
    FreeLibrary(R_ExternalPtrAddr(library));
#else
    dlclose(R_ExternalPtrAddr(library));
#endif
    R_ClearExternalPtr(library);
    return R_NilValue;
}

/* What a library says its version is: a string, an integer, or NULL if it does not say. */
static SEXP pkg_do_ask_version(SEXP library, SEXP symbol, SEXP form, SEXP argument) {
    pkg_address function = address_in(library, CHAR(Rf_asChar(symbol)));
    const char *kind = CHAR(Rf_asChar(form));
    int answer = -1, minor, patch;
    if (!function) return R_NilValue;
    if (strcmp(kind, "text") == 0) {
        const char *text = ((const char *(*)(void))function)();
        return text ? Rf_mkString(text) : R_NilValue;
    }
    if (strcmp(kind, "number") == 0) answer = ((int (*)(void))function)();
    else if (strcmp(kind, "output") == 0) ((void (*)(int *, int *, int *))function)(&answer, &minor, &patch);
    else ((void (*)(int, int *))function)(Rf_asInteger(argument), &answer);
    return answer < 0 ? R_NilValue : Rf_ScalarInteger(answer);
}

/* Takes a reference to the package's own DLL, which is never given back. */
void pkg_stay_loaded(void) {
    static int is_taken;
    if (is_taken) return;
    is_taken = 1;
#ifdef _WIN32
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, pkg_package, &(HMODULE){0});
#else
    Dl_info self;
    if (dladdr(pkg_package, &self)) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
#endif
}

/* NULL if the library or the symbol is missing. */
pkg_address pkg_find(pkg_symbol *symbol) {
    if (symbol->address || !symbol->name || symbol->absence) return symbol->address;
    if (symbol->recipe) {
        return symbol->address = pkg_find_recipe(symbol->recipe, 0) ? (pkg_address)(uintptr_t)symbol->recipe : NULL;
    }
    /* Later libraries are opened only if the earlier ones lack it. */
    for (int index = symbol->library ? symbol->library : 1; !symbol->address; index++) {
        SEXP library = pkg_evaluate(".pkg_open", Rf_list1(Rf_ScalarInteger(index)));
        if (library == R_NilValue) break;
        if (TYPEOF(library) == EXTPTRSXP) symbol->address = address_in(library, symbol->name);
        if (symbol->library) break;
    }
    return symbol->address;
}

pkg_address pkg_require(pkg_symbol *symbol, const char *name) {
    if (pkg_find(symbol) || !symbol->name) return symbol->address;
    if (symbol->recipe) pkg_find_recipe(symbol->recipe, 1);
    const char *texts[] = {name, symbol->name, symbol->since ? symbol->since : "", symbol->absence ? symbol->absence : ""};
    SEXP about = PROTECT(Rf_allocVector(STRSXP, 4));
    for (int i = 0; i < 4; i++) SET_STRING_ELT(about, i, Rf_mkCharCE(texts[i], CE_UTF8));
    pkg_evaluate(".pkg_missing", Rf_list2(about, Rf_ScalarInteger(symbol->library)));
    Rf_error("%s is missing", name);
}

pkg_address pkg_resolve(pkg_function *function) {
    return pkg_require(&function->symbol, function->name);
}

/* Looks for a function that may be NULL, and for those that judge it, so that any package can call it at any moment. */
void pkg_find_helper(pkg_function *function) {
    if (!function || !pkg_find(&function->symbol) || !function->errors) return;
    pkg_function *judges[] = {function->errors->predicate, function->errors->code, function->errors->message};
    for (size_t i = 0; i < sizeof judges / sizeof *judges; i++) {
        if (judges[i]) pkg_find(&judges[i]->symbol);
    }
}

/* Calls a function that has been found, given the addresses of its arguments, with no conversion and no check. */
void pkg_call_into(pkg_function *function, void *result, void **arguments) {
    /* No wrapper is waiting for this call, which matters if it calls back. */
    pkg_waiter waiter = pkg_state->waiter;
    pkg_state->waiter.function = NULL;
    function->caller(function->symbol.address, result, arguments);
    pkg_state->waiter = waiter;
}

/* Likewise, for a result that is an integer or an address. */
uint64_t pkg_call_with(pkg_function *function, void **arguments) {
    const pkg_type *returns = function->slots[function->returned].type;
    pkg_scalar small = {.bytes = {0}};
    void *value =
        returns->size > sizeof small ? pkg_allocate(returns->size, returns->align, NULL, &(pkg_place){0}) : &small;
    pkg_call_into(function, value, arguments);
    return pkg_load(returns, value);
}

/* Likewise for one of at most two parameters. Returns whether the library has it. */
int pkg_call_plainly(pkg_function *function, void *first, void *second, uint64_t *result) {
    if (!pkg_find(&function->symbol) && function->symbol.name) return 0;
    *result = pkg_call_with(function, (void *[]){first, second});
    return 1;
}

int pkg_call_with_integer(pkg_function *function, uint64_t first, void *second, uint64_t *result) {
    const pkg_slot *slot = function->slots;
    int is_value = slot->storage == PKG_VALUE || slot->storage == PKG_CONSTANT;
    pkg_scalar argument = {.bytes = {0}};
    pkg_store(is_value ? slot->type->size : sizeof(void *), &argument, first);
    return pkg_call_plainly(function, &argument, second, result);
}

/* A function by its C name, or else any other symbol. */
static pkg_symbol *symbol_named(SEXP name, pkg_symbol *other) {
    pkg_place place = {.name = "name"};
    if (TYPEOF(name) != STRSXP || XLENGTH(name) != 1) pkg_expected(&place, "one string", name);
    *other = (pkg_symbol){.name = pkg_text_at(name, 0)};
    for (pkg_function *const *function = pkg_functions; *function; function++) {
        if (strcmp((*function)->name, other->name) == 0) return &(*function)->symbol;
    }
    return other;
}

SEXP pkg_do_has(SEXP name) {
    pkg_symbol other, *symbol = symbol_named(name, &other);
    return Rf_ScalarLogical(!symbol->name || pkg_find(symbol));
}

SEXP pkg_do_symbol(SEXP name) {
    static pkg_type any_function = {.name = "", .kind = PKG_CODE, .align = 1};
    pkg_symbol other, *symbol = symbol_named(name, &other);
    if (!symbol->name || symbol->recipe) Rf_error("%s is inline or a macro, so it has no address", other.name);
    return pkg_new_object(&any_function, NULL, (uintptr_t)pkg_require(symbol, other.name), 0)->self;
}

static size_t count_routines(const R_CallMethodDef *routines) {
    size_t count = 0;
    while (routines && routines[count].name) count++;
    return count;
}

static void (*own_unload)(DllInfo *);

static void unload(DllInfo *dll) {
    pkg_end_module();
    if (own_unload) own_unload(dll);
}

/* R finds the hook among the routines even where it looks for no other symbol. Some versions ask for it with
   underscores in place of the dots. */
static R_CallMethodDef unload_hook(char dot) {
    size_t size = sizeof "R_unload_" + strlen(pkg_package);
    char *name = R_alloc(size, 1);
    snprintf(name, size, "R_unload_%s", pkg_package);
    for (char *at = name; (at = strchr(at, '.')); at++) *at = dot;
    return (R_CallMethodDef)PKG_ROUTINE(name, unload, 1);
}

void pkg_register(DllInfo *dll, const R_CallMethodDef *own) {
#define PKG_LIST_ROUTINE(name, count) PKG_ROUTINE(".C_" #name, pkg_do_##name, count),
    static const R_CallMethodDef runtime[] = {
        PKG_LIST_ROUTINE(ask_version, 4) PKG_LIST_ROUTINE(close_library, 1) PKG_LIST_ROUTINE(library_file, 1)
        PKG_EACH_ROUTINE(PKG_LIST_ROUTINE){NULL, NULL, 0}};
    const R_CallMethodDef *tables[] = {runtime, pkg_routines, own};
    const void *memory = vmaxget();
    size_t count = 0, total = count_routines(runtime) + count_routines(pkg_routines) + count_routines(own);
    R_CallMethodDef *all = (R_CallMethodDef *)R_alloc(total + 3, sizeof *all);
    for (int i = 0; i < 3; i++) {
        for (const R_CallMethodDef *it = tables[i]; it && it->name; it++) {
            if (strncmp(it->name, "R_unload_", strlen("R_unload_")) != 0) all[count++] = *it;
            else own_unload = (void (*)(DllInfo *))(pkg_address)it->fun;
        }
    }
    all[count++] = unload_hook('_');
    if (strchr(pkg_package, '.')) all[count++] = unload_hook('.');
    all[count] = (R_CallMethodDef){NULL, NULL, 0};
    R_registerRoutines(dll, NULL, all, NULL, NULL);
    vmaxset(memory);
    pkg_note_thread();
    pkg_join_session();
    pkg_start_module();
}

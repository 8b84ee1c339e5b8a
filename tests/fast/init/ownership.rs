//! Who frees what.

use super::{guessed, owning, with_unsure};
use crate::common::assert_contains;
use crate::spec::{function, parameter};
use bindgen_multi::api::{Api, Meaning, Release};
use pretty_assertions::assert_eq;

#[test]
fn a_counted_object_is_freed_by_its_count_even_if_that_is_inline() {
    let (api, text) = guessed(
        "counted",
        "typedef struct { int count; } node;
node *t_list(void); node *t_number(double value); node *t_loads(const char *text); node *t_deep_copy(const node *it);
node *t_list_get(const node *list, size_t index); node *t_iter_value(void *iter);
void t_delete(node *it);
static inline node *t_incref(node *it) { it->count++; return it; }
static inline void t_decref(node *it) { if (!--it->count) t_delete(it); }
static inline void t_decrefp(node **it) { t_decref(*it); }
void t_list_append_new(node *list, node *item); void t_list_append(node *list, node *item);",
    );
    assert_contains(&text, "shim: true # GUESS: t_decref is inline");
    assert_eq!(api[api.handles[0].free.unwrap()].name.c, "t_decref");
    assert_eq!(owning(&api), ["t_list", "t_number", "t_loads", "t_deep_copy", "t_incref"]);
    let releases = [("t_list_append_new", "item"), ("t_list_append", "item"), ("t_delete", "it"), ("t_decrefp", "it")];
    assert_eq!(
        releases.map(|(function, name)| parameter(&api, function, name).release),
        [Some(Release::Takes), None, Some(Release::Frees), Some(Release::Frees)]
    );
    let borrowed = &function(&api, "t_list_get").returns.as_ref().unwrap().meaning;
    assert!(matches!(borrowed, Meaning::Handle(handle) if handle.parents == [0]));
}

#[test]
fn a_result_is_owned_only_where_something_says_that_it_is_new() {
    let header = "typedef struct ABtext ABtext; typedef struct { int width; } ABsign; typedef struct ABset ABset;
ABtext *ABtext_new(void); ABtext *ABtext_new2(int version); void ABtext_free(ABtext *it); void ABtext_free2(ABtext *it, int how);
ABtext *ABtext_stdin(void); ABtext *ABtext_newChild(ABtext *parent); ABtext *ABtext_init(void *memory);
ABtext *ABtext_copy(ABtext *to, const ABtext *from);
/** The result must be freed. */ ABtext *ABtext_upper(ABtext *it);
/** This does not take a new reference. */ ABtext *ABtext_base(ABtext *it);
ABsign *ABsign_encodeText(ABtext *text); void ABsign_free(ABsign *it);
ABset *ABset_new(void); void ABset_add(ABset *set, ABtext *text); void ABset_free(ABset *it);";
    let (api, text) = guessed("owners", header);
    assert_eq!(owning(&api), ["ABtext_new", "ABtext_new2", "ABtext_upper", "ABsign_encodeText", "ABset_new"]);
    assert_eq!(function(&api, "ABsign_encodeText").name.wanted("ada"), "Sign_Encode_Text");
    assert_eq!(parameter(&api, "ABtext_free2", "it").release, Some(Release::Frees));
    assert_eq!(parameter(&api, "ABset_add", "text").release, None);
    assert_eq!(parameter(&with_unsure("owners", header, &text), "ABset_add", "text").release, Some(Release::Takes));
}

#[test]
fn a_string_is_freed_only_where_a_comment_says_how() {
    let header = "void s_free(void *block); char *s_dump(int what);
/** Pass the result to s_free. */ char *s_join(int what);
/** Static, so do not free it. */ char *s_name(int what);";
    let freed_by = |api: &Api| {
        ["s_dump", "s_join", "s_name"].map(|name| match function(api, name).returns.as_ref().unwrap().meaning {
            Meaning::String { free } => free.map(|id| api[id].name.c.clone()).unwrap_or_default(),
            _ => panic!("{name} gives no string"),
        })
    };
    let (api, text) = guessed("strings", header);
    assert_eq!(freed_by(&api), ["", "s_free", ""]);
    assert_eq!(freed_by(&with_unsure("strings", header, &text)), ["s_free", "s_free", ""]);
}

#[test]
fn an_allocator_gives_an_owned_result_that_keeps_what_it_was_made_from() {
    let (api, _) = guessed(
        "allocators",
        "typedef struct { double *data; } vec; typedef struct { double *data; } block; typedef struct { double *at; } view;
vec *vec_alloc(size_t n); vec *vec_calloc(size_t n); vec *vec_alloc_from_block(block *b);
vec *vec_alloc_from_vec(vec *v, size_t offset); vec *vec_from_id(int id); void vec_free(vec *v);
block *block_calloc(size_t n); void block_free(block *b); view vec_part(vec *v);",
    );
    assert_eq!(owning(&api), ["vec_alloc", "vec_calloc", "vec_alloc_from_block", "vec_alloc_from_vec", "block_calloc"]);
    assert!(parameter(&api, "vec_alloc_from_block", "b").keep.is_some());
    assert!(parameter(&api, "vec_alloc_from_vec", "v").keep.is_some());
    assert_eq!(function(&api, "vec_part").results[0].view_of, Some(0));
}

#[test]
fn nothing_is_freed_automatically_that_c_may_free_or_keep() {
    let (api, text) = guessed(
        "manual",
        "typedef struct M_IOops M_IOops; M_IOops *M_AllocIO(void); void M_FreeIO(M_IOops *area);
/** Close and free a stream. */ int M_IOclose(M_IOops *it);
typedef struct pipe pipe; pipe *pipe_new(void); void pipe_free(pipe *it); void m_load(pipe *src, int freesrc);
typedef struct file file; file *file_new(void); void file_free(file *it); void file_close(file *it, int how);
typedef struct cursor cursor; cursor *cursor_new(void); void cursor_free(cursor *it); void m_set_cursor(cursor *it);
typedef struct list list; list *list_new(void); void list_free(list *it);
typedef struct item item; item *item_new(void); void item_free(item *it); void list_add(list *to, item *it);
typedef struct dict dict; dict *dict_new(void); void dict_destroy(dict **it); void list_use(list *to, const dict *words);
void m_quit(void);",
    );
    let automatic: Vec<&str> = api.handles.iter().filter(|it| it.automatic).map(|it| it.name.c.as_str()).collect();
    assert_eq!((automatic, api.handles.len()), (vec!["M_IOops", "dict", "list"], 7));
    assert_eq!(parameter(&api, "M_IOclose", "it").release, Some(Release::Frees));
    assert!(parameter(&api, "list_use", "words").keep.is_some());
    assert_contains(&text, "free: [M_IOclose, M_FreeIO]");
    assert_contains(&text, "automatic: false} # m_load");
    assert!(api.handles.iter().all(|it| it.context.is_some()));
    assert_eq!(function(&api, "m_quit").effects.len(), 1);
}

"""The functions of the C and POSIX libraries that trees most often call or write anew."""

_STANDARD_FUNCTIONS = """
    abort abs accept access alloca asprintf assert atof atoi atol bind bsearch calloc ceil chdir
    clearerr clock_gettime close connect dlopen dlsym dup dup2 exit fabs fclose fcntl fdopen feof
    ferror fflush fgetc fgets fileno floor fopen fork fprintf fputc fputs fread free fseek fstat
    fsync ftell fwrite getc getcwd getenv getline getopt getpid gettimeofday ioctl isalnum isalpha
    isdigit isspace kill listen log lseek lstat malloc memchr memcmp memcpy memmem memmove memset
    mkdir mmap munmap offsetof open perror pipe poll pow printf putc putchar puts qsort rand read
    realloc reallocarray recv remove rename rmdir select send setenv signal sleep snprintf socket
    sprintf sqrt sscanf stat strcasecmp strcat strchr strcmp strcpy strdup strerror strftime strlcat
    strlcpy strlen strncasecmp strncat strncmp strncpy strndup strnlen strrchr strsep strstr strtod
    strtok strtol strtoll strtoul time tolower toupper unlink usleep va_arg va_copy va_end va_start
    vasprintf vfprintf vsnprintf vsprintf write
"""
BUILTINS = frozenset(_STANDARD_FUNCTIONS.split())

int import_theme_main(int count, char **arguments);

int main(int count, char **arguments) { return import_theme_main(count, arguments); }

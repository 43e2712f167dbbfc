log_level = 'DEBUG'

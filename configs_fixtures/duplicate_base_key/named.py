experiment_name = 'pets'

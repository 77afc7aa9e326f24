autocmd BufRead,BufNewFile *.tick setfiletype tick

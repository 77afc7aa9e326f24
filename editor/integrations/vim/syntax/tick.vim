" Tickloft's scripts. Of the matches that start at one place, the last here wins.
if exists('b:current_syntax')
    finish
endif

syntax match tickFunction /\v<\k+\ze\(/
syntax match tickFunction /\v(<on\s+|<fn\s+)@8<=\k+/
syntax match tickName /\v<\u\k*/
syntax match tickType /\v([:[<]\s*|-\>\s*)@8<=<(number|bool|vector|color|entity|text|prefab|clip|frame|effect|timeline|sound|scene|screen|signal|item|action|axis|bus|layer|terrain|tags|layers|rig|graph|rig_clip|rig_layer|bone|skin|list|map)>[(.]@!/
syntax match tickNumber /\v<0[xXb][0-9a-fA-F_]+|<\d[0-9_]*(\.\d[0-9_]*)?(e[+-]?\d+)?|\.@1<!\.\d+|#\x+/
syntax match tickKeyword /\v([^.]\.)@2<!<(and|break|continue|else|fn|for|if|in|let|match|not|or|return|while)>/
syntax match tickConstant /\v([^.]\.)@2<!<(false|none|other|self|true)>/
" The rest are keywords only where a name could not stand.
syntax match tickKeyword /\v((^|[{};]|\=\>)\s*)@<=<((always|restart|run|save|scene)\s+)*(const|enum|go|loop|on|repeat|setting|state|struct|table|use|var|wait)>(\s*([-+*\/%&|^!<>]*\=|[.[:,]))@!/
syntax match tickKeyword /\v(<wait\s+)@8<=until>|([]>]\s+)@8<=by>|<key\ze\s+\k+\s*:|(\S\s+)@8<=was\ze\s+["[:alnum:]]|<from\ze\s+"/
syntax match tickEscape /\v\\[n"\\]|\{\{|\}\}/ contained
syntax region tickHole matchgroup=tickEscape start=/{{\@!/ end=/}/ oneline contained contains=TOP
syntax region tickText start=/"/ end=/"/ end=/$/ contains=tickEscape,tickHole
syntax match tickComment /\/\/.*/ contains=@Spell

highlight default link tickComment Comment
highlight default link tickConstant Constant
highlight default link tickEscape SpecialChar
highlight default link tickFunction Function
highlight default link tickKeyword Keyword
highlight default link tickName Type
highlight default link tickNumber Number
highlight default link tickText String
highlight default link tickType Type

let b:current_syntax = 'tick'
